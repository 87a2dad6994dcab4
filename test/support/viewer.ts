import { EventEmitter, once } from "node:events";
import { type ClientOptions, WebSocket } from "ws";
import {
  ACK_EVERY_BYTES,
  inParts,
  inputMessages,
  LINK_PARAMETERS,
  type Person,
  PROTOCOL_VERSION,
  type ServerMessage,
  type Size,
  SOCKET_PATH,
  type ViewerMessage,
} from "../../shared/protocol.ts";
import { Screen } from "./screen.ts";
import { waitUntil } from "./waiting.ts";

type Message<Type> = Extract<ServerMessage, { type: Type }>;

export interface ViewerOptions extends ClientOptions {
  size?: Size;
  /** In place of the link's. */
  token?: string;
  terminal?: string;
  name?: string;
}

/** A viewer on a plain socket, with a headless screen. Like a terminal, it would answer any query that reached it. */
export class SocketViewer {
  readonly socket: WebSocket;
  readonly screen = new Screen({}, (answer) => this.type(answer));
  readonly messages: ServerMessage[] = [];
  /** Resolves with the close code. */
  readonly closed: Promise<number>;
  /** Every frame so far, of both kinds, for a test of what must never arrive. */
  readonly frames: Buffer[] = [];
  /** Output so far, before compression. */
  receivedBytes = 0;
  readonly #changes = new EventEmitter();
  readonly #decoder = new TextDecoder();
  #read = 0;
  #ackedBytes = 0;
  #frozen = false;

  /** Opens the socket and says nothing. */
  constructor(link: string, options: ClientOptions = {}) {
    this.socket = new WebSocket(new URL(SOCKET_PATH, link), options);
    this.closed = new Promise((resolve) => this.socket.on("close", resolve));
    this.socket.on("error", () => {});
    this.socket.on("message", (data: Buffer, isBinary) => {
      this.frames.push(data);
      if (isBinary) this.#draw(data);
      else this.#hear(data);
    });
  }

  get you(): Person {
    return (this.all("welcome")[0] as Message<"welcome">).you;
  }

  send(message: ViewerMessage): void {
    this.socket.send(JSON.stringify(message));
  }

  type(text: string): void {
    for (const message of inputMessages(text)) this.send(message);
  }

  /** Sends a file in parts, and resolves with the problem, if there is one. */
  async upload(name: string, content: string | Buffer): Promise<string | undefined> {
    const [id, data, partBytes] = [this.frames.length, Buffer.from(content), 600_000];
    for (let start = 0; start === 0 || start < data.length; start += partBytes) {
      const part = data.subarray(start, start + partBytes).toString("base64");
      this.send({ type: "upload", id, name, data: part, more: start + partBytes < data.length });
    }
    return (await this.next("receipt", (receipt) => receipt.id === id)).problem;
  }

  /** Sends a message in parts, and resolves with the problem, if there is one. */
  async compose(text: string, id = this.frames.length): Promise<string | undefined> {
    for (const { part, more } of inParts(text)) this.send({ type: "compose", id, text: part, more });
    return (await this.next("receipt", (receipt) => receipt.id === id)).problem;
  }

  /** The next message of this type, after the one that the last call returned. */
  next<Type extends ServerMessage["type"]>(type: Type, fits = (_: Message<Type>) => true): Promise<Message<Type>> {
    const check = () => {
      const found = this.messages
        .slice(this.#read)
        .find((m): m is Message<Type> => m.type === type && fits(m as never));
      if (found) this.#read = this.messages.indexOf(found) + 1;
      return found;
    };
    const show = () => JSON.stringify(this.messages.slice(-10)).slice(0, 2000);
    return waitUntil(check, { what: `a ${type} message`, changes: this.#changes, exited: this.closed, show });
  }

  all<Type extends ServerMessage["type"]>(type: Type): Message<Type>[] {
    return this.messages.filter((message): message is Message<Type> => message.type === type);
  }

  /** Resolves once the server has handled all that was sent, and all that it sent before then is drawn. */
  async sync(): Promise<void> {
    this.#read = this.messages.length;
    this.send({ type: "ping" });
    await this.next("heartbeat");
    await this.screen.flush();
  }

  /** Like a suspended tab: the socket is still read, but nothing is acknowledged. */
  freeze(): void {
    this.#frozen = true;
  }

  thaw(): void {
    this.#frozen = false;
    this.#acknowledge(this.receivedBytes);
  }

  async close(): Promise<void> {
    this.socket.terminate();
    await this.closed;
  }

  #hear(data: Buffer): void {
    const message: ServerMessage = JSON.parse(data.toString());
    if (message.type === "screen") {
      const { xterm } = this.screen;
      this.screen.write("\x1b[?2026l");
      xterm.write("\x1bc", () => xterm.resize(message.size.cols, message.size.rows));
    }
    this.messages.push(message);
    this.#changes.emit("change");
  }

  #draw(data: Buffer): void {
    this.receivedBytes += data.length;
    const drawn = this.receivedBytes;
    this.screen.write(this.#decoder.decode(data, { stream: true }));
    this.screen.xterm.write("", () => this.#acknowledge(drawn));
  }

  #acknowledge(bytes: number): void {
    if (this.#frozen || bytes - this.#ackedBytes < ACK_EVERY_BYTES) return;
    this.#ackedBytes = bytes;
    this.send({ type: "ack", bytes });
  }
}

/** Opens a socket and says hello, without waiting for the answer. */
export async function knock(link: string, given: ViewerOptions = {}): Promise<SocketViewer> {
  const linked = new URL(link).searchParams.get(LINK_PARAMETERS.terminal) ?? undefined;
  const { size, name, terminal = linked, token = link.split("#token=")[1] ?? "", ...options } = given;
  const viewer = new SocketViewer(link, options);
  await once(viewer.socket, "open");
  viewer.send({ type: "hello", version: PROTOCOL_VERSION, token, size, terminal, name });
  return viewer;
}

/** Resolves once the viewer is accepted and its first screen is drawn. */
export async function attach(link: string, options?: ViewerOptions): Promise<SocketViewer> {
  const viewer = await knock(link, options);
  await viewer.next("presence");
  await viewer.screen.flush();
  return viewer;
}
