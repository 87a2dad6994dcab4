import type { IncomingMessage } from "node:http";
import { type ClientOptions, WebSocket } from "ws";
import { limits } from "../../shared/limits.ts";
import {
  ACK_EVERY_BYTES,
  HEARTBEAT_MS,
  PROTOCOL_VERSION,
  type ServerMessage,
  type Size,
  type ViewerMessage,
} from "../../shared/protocol.ts";
import { errorCode, errorText, IcodeError } from "../base/problem.ts";
import type { Target } from "./target.ts";

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 4000;
const OPEN_WITHIN_MS = 10_000;

export interface RemoteHost {
  name?: string;
  size(): Size;
  /** May throw: nothing says that the server keeps to the protocol. */
  message(message: ServerMessage): void;
  /** Counts as drawn when it returns. */
  output(data: Buffer): void;
  /** The socket is gone, and another will be tried. */
  offline(): void;
  /** Trying again would not help. */
  failed(error: IcodeError): void;
}

/** One socket at a time, replaced for as long as it takes once one has been welcomed. Nothing is queued meanwhile. */
export class Remote {
  readonly #target: Target;
  readonly #host: RemoteHost;
  #socket: WebSocket | undefined;
  #everWelcomed = false;
  #greetedAt = 0;
  #retryMs = FIRST_RETRY_MS;
  #timer: NodeJS.Timeout | undefined;

  constructor(target: Target, host: RemoteHost) {
    this.#target = { ...target };
    this.#host = host;
  }

  open(): void {
    const { url, token, terminal, connect } = this.#target;
    const options = { maxPayload: limits.socketMessageBytes, createConnection: connect } as ClientOptions;
    const socket = new WebSocket(url, options);
    this.#socket = socket;
    let [drawnBytes, ackedBytes] = [0, 0];
    const lost = (why: IcodeError): void => {
      if (socket === this.#socket) this.#lose(why, this.#everWelcomed);
    };
    const expectWithin = (ms: number): void => this.#wait(ms, () => lost(unreachable(url, "It did not answer.")));
    expectWithin(OPEN_WITHIN_MS);
    socket.on("open", () => {
      const [size, name] = [this.#host.size(), this.#host.name];
      this.#greetedAt = Date.now();
      this.send({ type: "hello", version: PROTOCOL_VERSION, token, terminal, size, name });
    });
    socket.on("message", (data: Buffer, isBinary) => {
      if (socket !== this.#socket) return;
      expectWithin(2 * HEARTBEAT_MS);
      try {
        if (isBinary) this.#host.output(data);
        else this.#hear(JSON.parse(data.toString()));
      } catch (error) {
        const message = "The server sent something that icode could not understand. Check that both are up to date.";
        this.#lose(error instanceof IcodeError ? error : new IcodeError("bad_server", message), false);
      }
      if (isBinary) drawnBytes += data.length;
      if (drawnBytes - ackedBytes < ACK_EVERY_BYTES) return;
      ackedBytes = drawnBytes;
      this.send({ type: "ack", bytes: drawnBytes });
    });
    socket.on("unexpected-response", (_, response) => void turnedAway(url, response).then(lost));
    socket.on("error", (error) => lost(unreachable(url, error)));
    socket.on("close", () => lost(unreachable(url, "It closed the connection.")));
  }

  send(message: ViewerMessage): void {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const timed = message.type === "input" ? { ...message, atMs: Date.now() - this.#greetedAt } : message;
    this.#socket.send(JSON.stringify(timed));
  }

  #hear(message: ServerMessage): void {
    if (message.type === "refused") {
      this.#lose(new IcodeError("refused", String(message.message)), message.retry && this.#everWelcomed);
      return;
    }
    if (message.type === "welcome") {
      this.#everWelcomed = true;
      this.#retryMs = FIRST_RETRY_MS;
      // Which terminal is the first may change before the next socket.
      this.#target.terminal = message.terminal;
    }
    this.#host.message(message);
  }

  #lose(why: IcodeError, retry: boolean): void {
    this.#socket?.terminate();
    this.#socket = undefined;
    clearTimeout(this.#timer);
    if (!retry) {
      this.#host.failed(why);
      return;
    }
    this.#wait(this.#retryMs, () => this.open());
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    this.#host.offline();
  }

  #wait(ms: number, then: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }
}

function unreachable({ host }: URL, cause: unknown): IcodeError {
  const advice = /CERT|SIGNATURE|ISSUER/.test(errorCode(cause) ?? "")
    ? "Its certificate is not trusted. For a private one, set NODE_EXTRA_CA_CERTS to its file."
    : "Check that the server, and any tunnel or proxy, is running.";
  return new IcodeError("unreachable", `Could not reach ${host}. ${advice}`, errorText(cause));
}

/** icode explains a refusal in one short piece of text. */
async function turnedAway({ host }: URL, response: IncomingMessage): Promise<IcodeError> {
  const { statusCode, headers } = response;
  const explains = statusCode === 403 && headers["content-type"] === "text/plain";
  const said = explains && (await new Promise((resolve) => response.once("data", resolve).once("close", resolve)));
  const advice = "Check the link, and that any proxy passes on WebSockets.";
  return new IcodeError("refused", said ? String(said).slice(0, 500) : `${host} answered ${statusCode}. ${advice}`);
}
