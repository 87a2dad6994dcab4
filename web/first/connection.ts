import {
  ACCESS_PATH,
  HEARTBEAT_MS,
  PROTOCOL_VERSION,
  type Refusal,
  type ServerMessage,
  type Size,
  SOCKET_PATH,
  type ViewerMessage,
} from "../../shared/protocol.ts";

/** The server's messages, its output, and what happens to the socket itself. */
export type ConnectionEvent =
  | Exclude<ServerMessage, { type: "refused" }>
  | { type: "output"; data: Uint8Array }
  /** A new socket is opening. Nothing that the last one said still holds. */
  | { type: "connecting" }
  | { type: "accepted"; token: string }
  /** The socket is gone, and another will be tried. */
  | { type: "offline"; refusal?: Refusal }
  /** Trying again would not help. */
  | { type: "rejected"; refusal: Refusal };

type Listener = (event: ConnectionEvent) => void;

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 4000;
const OPEN_WITHIN_MS = 10_000;
/** Most keys change the screen, so a ping is needed only when this long passes without an answer. */
const ECHO_WITHIN_MS = 1000;
const PONG_WITHIN_MS = 4000;

/** One socket at a time, replaced for as long as it takes. Nothing is ever queued for a later socket. */
export class Connection {
  readonly #size: () => Size;
  readonly #listeners: Listener[] = [];
  #backlog: ConnectionEvent[] | undefined = [];
  #token: string | undefined;
  #socket: WebSocket | undefined;
  #accepted = false;
  #greetedAt = 0;
  #probing = false;
  #retryMs = FIRST_RETRY_MS;
  /** The one thing being waited for: an answer, or the next attempt. */
  #timer: number | undefined;

  constructor(size: () => Size) {
    this.#size = size;
  }

  listen(listener: Listener): void {
    this.#listeners.push(listener);
  }

  /** Listens from the very first event. For the terminal, which loads after the socket has opened. */
  takeOver(listener: Listener): void {
    const backlog = this.#backlog ?? [];
    this.#backlog = undefined;
    this.listen(listener);
    for (const event of backlog) listener(event);
  }

  open(token: string): void {
    this.#close();
    this.#token = token;
    const socket = new WebSocket(new URL(SOCKET_PATH, location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = (): void => {
      this.send({ type: "hello", version: PROTOCOL_VERSION, token, size: this.#size() });
      this.#greetedAt = Date.now();
    };
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>): void =>
      this.#receive(
        typeof data === "string" ? JSON.parse(data) : { type: "output", data: new Uint8Array(data) },
        token,
      );
    socket.onclose = (): void => {
      if (!this.#accepted) void this.#askWhy(token);
      this.#retry();
    };
    this.#wait(OPEN_WITHIN_MS, () => this.#retry());
    this.#emit({ type: "connecting" });
  }

  send(message: ViewerMessage): void {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const typed = message.type === "input";
    this.#socket.send(JSON.stringify(typed ? { ...message, atMs: Date.now() - this.#greetedAt } : message));
    if (typed) this.#probe(ECHO_WITHIN_MS);
  }

  /** Something suggests that the network has changed: test the socket, or try for a new one without waiting. */
  check(): void {
    if (this.#accepted) this.#probe(0);
    else if (this.#token !== undefined && this.#socket?.readyState !== WebSocket.OPEN) this.open(this.#token);
  }

  #receive(message: ServerMessage | ConnectionEvent, token: string): void {
    this.#probing = false;
    this.#wait(2 * HEARTBEAT_MS, () => this.#retry());
    if (message.type === "screen" && !this.#accepted) {
      this.#accepted = true;
      this.#retryMs = FIRST_RETRY_MS;
      this.#emit({ type: "accepted", token });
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
    // The ping may be in line behind a long paste. While that is still leaving, the link is alive.
    const unsent = (): number => this.#socket?.bufferedAmount ?? 0;
    const before = unsent();
    this.#wait(PONG_WITHIN_MS, () => (unsent() < before ? this.#awaitPong() : this.#retry()));
  }

  async #askWhy(token: string): Promise<void> {
    try {
      const response = await fetch(ACCESS_PATH, { method: "POST", headers: { authorization: `Bearer ${token}` } });
      if (response.status !== 401 && response.status !== 403) return;
      const refusal: Refusal = await response.json();
      if (refusal.reason && this.#token === token && !this.#accepted) this.#refused(refusal);
    } catch {
      // The server is out of reach, or a proxy answered for it. The next attempt is already planned.
    }
  }

  #refused(refusal: Refusal): void {
    if (refusal.retry) {
      this.#retry(refusal);
      return;
    }
    this.#close();
    this.#token = undefined;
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
    // A listener may open another socket. The others must still hear of things in the order that they happened.
    for (const listener of this.#listeners) queueMicrotask(() => listener(event));
  }
}
