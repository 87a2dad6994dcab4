import { KiB } from "../../shared/limits.ts";
import {
  ACCESS_PATH,
  HEARTBEAT_MS,
  HELLO_PROTOCOL_PREFIX,
  PROTOCOL_VERSION,
  type Refusal,
  type ServerMessage,
  SOCKET_PATH,
  SOCKET_PROTOCOL,
  type ViewerMessage,
} from "../../shared/protocol.ts";

/** The server's messages, its output, and what happens to the socket itself. */
export type ConnectionEvent =
  | Exclude<ServerMessage, { type: "refused" }>
  | { type: "output"; data: Uint8Array }
  /** A new socket is opening. Nothing that the last one said still holds. */
  | { type: "connecting" }
  /** The socket is gone, and another will be tried. */
  | { type: "offline"; refusal?: Refusal }
  /** Trying again would not help. */
  | { type: "rejected"; refusal: Refusal };

type Introduction = Omit<Extract<ViewerMessage, { type: "hello" }>, "type" | "version" | "token">;
type Listener = (event: ConnectionEvent) => void;

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 4000;
const OPEN_WITHIN_MS = 10_000;
/** Most keys change the screen, so a ping is needed only when this long passes without an answer. */
const ECHO_WITHIN_MS = 1000;
const PONG_WITHIN_MS = 4000;
/** More than typing could send while a pong is awaited. */
const FLOWING_BYTES = 16 * KiB;

/** Sent with the request that opens the socket, `hello` costs no round trip of its own. */
function asProtocol(hello: ViewerMessage): string {
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(JSON.stringify(hello))));
  return HELLO_PROTOCOL_PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** One socket at a time, replaced for as long as it takes. Nothing is ever queued for a later socket. */
export class Connection {
  /** The one last tried. */
  token = "";
  readonly #introduce: () => Introduction;
  readonly #listeners: Listener[] = [];
  #backlog: ConnectionEvent[] | undefined = [];
  readonly #latest = new Map<string, ConnectionEvent>();
  #wanted = false;
  #sentBytes = 0;
  #socket: WebSocket | undefined;
  #accepted = false;
  #greetedAt = 0;
  #probing = false;
  #retryMs = FIRST_RETRY_MS;
  /** The one thing being waited for: an answer, or the next attempt. */
  #timer: number | undefined;

  constructor(introduce: () => Introduction) {
    this.#introduce = introduce;
  }

  /** Whether the server has welcomed the present socket. */
  get online(): boolean {
    return this.#accepted;
  }

  get unsentBytes(): number {
    return this.#socket?.bufferedAmount ?? 0;
  }

  /** A latecomer first hears the present socket's last event of each type, in the order that they came. */
  listen(listener: Listener): void {
    this.#listeners.push(listener);
    for (const event of [...this.#latest.values()]) listener(event);
  }

  /** Listens from the very first event. For the terminal, which loads after the socket has opened. */
  takeOver(listener: Listener): void {
    const backlog = this.#backlog ?? [];
    this.#backlog = undefined;
    this.#listeners.push(listener);
    for (const event of backlog) listener(event);
  }

  /** Joins the terminal that the page's address names. */
  open(token: string = this.token): void {
    this.#close();
    this.token = token;
    this.#wanted = true;
    this.#latest.clear();
    const hello = asProtocol({ type: "hello", version: PROTOCOL_VERSION, token, ...this.#introduce() });
    const address = new URL(SOCKET_PATH, location.href).href.replace(/^http/, "ws");
    const socket = new WebSocket(address, [SOCKET_PROTOCOL, hello]);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = (): void => {
      this.#greetedAt = Date.now();
    };
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>): void =>
      this.#receive(typeof data === "string" ? JSON.parse(data) : { type: "output", data: new Uint8Array(data) });
    socket.onclose = (): void => {
      if (!this.#accepted) void this.#askWhy(token);
      this.#retry();
    };
    this.#wait(OPEN_WITHIN_MS, () => this.#retry());
    this.#emit({ type: "connecting" });
  }

  /** Lets go of the socket, and tries no other until `open`. */
  stop(): void {
    this.#close();
    this.#wanted = false;
  }

  send(message: ViewerMessage): void {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const typed = message.type === "input";
    const text = JSON.stringify(typed ? { ...message, atMs: Date.now() - this.#greetedAt } : message);
    this.#socket.send(text);
    this.#sentBytes += text.length;
    if (typed || message.type === "compose" || message.type === "answer") this.#probe(ECHO_WITHIN_MS);
  }

  /** Something suggests that the network has changed: test the socket, or try for a new one without waiting. */
  check(): void {
    if (this.#accepted) this.#probe(0);
    else if (this.#wanted && this.#socket?.readyState !== WebSocket.OPEN) this.open();
  }

  #receive(message: ServerMessage | ConnectionEvent): void {
    this.#probing = false;
    this.#wait(2 * HEARTBEAT_MS, () => this.#retry());
    if (message.type === "welcome") {
      this.#accepted = true;
      this.#retryMs = FIRST_RETRY_MS;
    }
    if (message.type === "refused") this.#refused(message);
    else this.#emit(message);
  }

  #probe(afterMs: number): void {
    if (this.#probing) return;
    this.#probing = true;
    this.#wait(afterMs, () => {
      this.#awaitPong();
      this.send({ type: "ping" });
    });
  }

  #awaitPong(): void {
    // The ping may be in line behind a long paste or a file. While that is still leaving, the link is alive.
    const gone = (): number => this.#sentBytes - this.unsentBytes;
    const before = gone();
    this.#wait(PONG_WITHIN_MS, () => (gone() > before + FLOWING_BYTES ? this.#awaitPong() : this.#retry()));
  }

  async #askWhy(token: string): Promise<void> {
    try {
      const response = await fetch(ACCESS_PATH, { method: "POST", headers: { authorization: `Bearer ${token}` } });
      if (response.status !== 401 && response.status !== 403) return;
      const refusal: Refusal = await response.json();
      if (refusal.reason && this.#wanted && this.token === token && !this.#accepted) this.#refused(refusal);
    } catch {
      // The server is out of reach, or a proxy answered for it. The next attempt is already planned.
    }
  }

  #refused(refusal: Refusal): void {
    if (refusal.retry) {
      this.#retry(refusal);
      return;
    }
    this.stop();
    this.#emit({ type: "rejected", refusal });
  }

  #retry(refusal?: Refusal): void {
    this.#close();
    // Jitter keeps many viewers from returning in the same instant.
    this.#wait(this.#retryMs * (0.75 + Math.random() / 2), () => this.check());
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    this.#emit({ type: "offline", refusal });
  }

  #close(): void {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = undefined;
    this.#accepted = this.#probing = false;
  }

  #wait(ms: number, then: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }

  #emit(event: ConnectionEvent): void {
    this.#backlog?.push(event);
    this.#latest.delete(event.type);
    this.#latest.set(event.type, event);
    // A listener may open another socket. The others must still hear of things in the order that they happened.
    for (const listener of this.#listeners) queueMicrotask(() => listener(event));
  }
}
