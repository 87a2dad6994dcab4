import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import { limits } from "../../../shared/limits.ts";
import { HEARTBEAT_MS, PROTOCOL_VERSION, type Refusal, type ViewerMessage } from "../../../shared/protocol.ts";
import type { Gate } from "../gate.ts";
import { refusal } from "../refusals.ts";
import type { Identity } from "../roles.ts";
import type { Terminal } from "../terminals/terminal.ts";
import type { Terminals } from "../terminals.ts";
import { parseViewerMessage, usableSize } from "../viewer-messages.ts";
import { Requests } from "./requests.ts";
import { type Snapshot, Viewer } from "./viewer.ts";

// How long a refused viewer has to read the reason and close its end.
const CLOSE_GRACE_MS = 1000;
// Guests who arrive after this many viewers share one uncompressed copy of the output.
const CROWD = 10;
const [GOING_AWAY, POLICY_VIOLATION] = [1001, 1008];

type Hello = Extract<ViewerMessage, { type: "hello" }>;

export interface ConnectionHost {
  gate: Gate;
  terminals: Terminals;
  /** The connection under the socket, and where it came from. */
  stream: Duplex;
  address: string | undefined;
}

/** One socket's life: the hello, then a viewer's messages, with a heartbeat. It has one timer at a time. */
export class Connection {
  readonly #socket: WebSocket;
  readonly #host: ConnectionHost;
  #joined: { requests: Requests; leave(): void } | undefined;
  #timer: NodeJS.Timeout;
  #silentBeats = 0;
  #pongUnsent = false;

  constructor(socket: WebSocket, host: ConnectionHost) {
    this.#socket = socket;
    this.#host = host;
    this.#timer = setTimeout(() => this.refuse(refusal("timeout")), limits.authenticateMs);
    socket.on("message", (data, isBinary) => this.hear(isBinary ? "" : data.toString()));
    socket.on("ping", (data) => this.#pong(data));
    socket.on("pong", () => {
      this.#silentBeats = 0;
    });
    // For a broken or oversized frame, ws has already sent the close code that says so.
    socket.on("error", () => this.#closeSoon());
    socket.on("close", () => this.#leave());
  }

  get isStranger(): boolean {
    return !this.#joined;
  }

  hear(text: string): void {
    if (this.#socket.readyState !== this.#socket.OPEN) return;
    this.#silentBeats = 0;
    const message = parseViewerMessage(text);
    if (!message || (message.type === "hello" && this.#joined)) this.refuse(refusal("bad_message"));
    else if (message.type === "hello") this.#greet(message);
    else if (this.#joined) this.#joined.requests.handle(message);
    else this.refuse(refusal("bad_token"));
  }

  refuse(why: Refusal): void {
    if (this.#socket.readyState === this.#socket.CLOSED) return;
    this.#socket.send(JSON.stringify({ type: "refused", ...why }), { compress: false });
    this.#socket.close(why.reason === "stopping" ? GOING_AWAY : POLICY_VIOLATION, why.reason);
    this.#closeSoon();
  }

  #closeSoon(): void {
    this.#leave();
    this.#timer = setTimeout(() => this.#socket.terminate(), CLOSE_GRACE_MS).unref();
  }

  #leave(): void {
    clearInterval(this.#timer);
    const joined = this.#joined;
    this.#joined = undefined;
    joined?.leave();
  }

  #greet(hello: Hello): void {
    const identity = this.#host.gate.identify(hello.token);
    const why = "reason" in identity ? identity : this.#admit(identity, hello);
    if (why) this.refuse(why);
  }

  #admit(identity: Identity, hello: Hello): Refusal | undefined {
    const { version, terminal: wanted } = hello;
    if (version !== PROTOCOL_VERSION) return refusal("bad_version");
    const id = identity.role === "owner" ? wanted : identity.terminal;
    // The same whether or not the other terminal exists.
    if (wanted !== undefined && wanted !== id) return refusal("forbidden");
    const terminal = this.#host.terminals.find(id);
    if (!terminal) return refusal("no_terminal");
    if (!terminal.people.hasRoomFor(identity)) return refusal("full");
    this.#join(identity, terminal, hello);
    return undefined;
  }

  #join(identity: Identity, terminal: Terminal, { size, name, dark }: Hello): void {
    const { gate, terminals, stream, address } = this.#host;
    const dismiss = (why: Refusal): void => this.refuse(why);
    const snapshot = (viewer: Viewer): Snapshot | undefined => terminal.view.snapshotFor(viewer);
    const compresses = identity.role === "owner" || terminal.people.all.length < CROWD;
    const line = { socket: this.#socket, stream, compresses };
    const viewer = new Viewer(line, { identity, address, rota: terminal.people.rota, snapshot, dismiss });
    viewer.wantedSize = usableSize(size);
    const requests = new Requests(viewer, terminal);
    const unwatch = gate.watch(identity, dismiss);
    const leave = (): void => {
      unwatch();
      requests.end();
      terminal.detach(viewer);
    };
    this.#joined = { requests, leave };
    clearTimeout(this.#timer);
    this.#timer = setInterval(() => this.#beat(viewer), HEARTBEAT_MS);
    terminal.attach(viewer, name, () => (viewer.isOwner ? [{ type: "terminals", terminals: terminals.list() }] : []));
    if (dark !== undefined) requests.handle({ type: "shade", dark });
  }

  /** One at a time, or a peer that pings and never reads would fill the server's memory. */
  #pong(data: Buffer): void {
    if (this.#pongUnsent) return;
    this.#pongUnsent = true;
    this.#socket.pong(data, false, () => {
      this.#pongUnsent = false;
    });
  }

  /** A page cannot see pings, so it gets a message too. Its browser answers pings even while the tab is throttled. */
  #beat(viewer: Viewer): void {
    if (++this.#silentBeats > 2) {
      this.#socket.terminate();
      return;
    }
    this.#socket.ping();
    viewer.send({ type: "heartbeat" });
  }
}
