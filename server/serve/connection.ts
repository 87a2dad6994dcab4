import type { WebSocket } from "ws";
import { limits, MiB } from "../../shared/limits.ts";
import { HEARTBEAT_MS, PROTOCOL_VERSION, type Refusal, type ViewerMessage } from "../../shared/protocol.ts";
import type { Gate } from "./gate.ts";
import { refusal } from "./refusals.ts";
import type { Terminal } from "./terminal.ts";
import { Viewer } from "./viewer.ts";
import { parseViewerMessage, usableSize } from "./viewer-messages.ts";

const MAX_INPUT_BYTES = limits.promptBytes + "\x1b[200~\x1b[201~".length;
const TOO_LARGE = `That paste is over the limit of ${limits.promptBytes / MiB} MiB, so none of it was sent. Save it as a file and name the file.`;
// How long a refused viewer has to read the reason and close its end.
const CLOSE_GRACE_MS = 1000;
// Input that took longer than this to arrive may have been typed before the question now on the screen.
const LATE_MS = 3000;
const [GOING_AWAY, POLICY_VIOLATION] = [1001, 1008];

/** One socket's life: the hello, then a viewer's messages, with a heartbeat. It has one timer at a time. */
export class Connection {
  readonly #socket: WebSocket;
  readonly #gate: Gate;
  readonly #terminal: Terminal;
  #viewer: Viewer | undefined;
  #timer: NodeJS.Timeout;
  #silentBeats = 0;
  #greetedAt = 0;
  #input = "";
  #inputBytes = 0;

  constructor(socket: WebSocket, gate: Gate, terminal: Terminal) {
    this.#socket = socket;
    this.#gate = gate;
    this.#terminal = terminal;
    this.#timer = setTimeout(() => this.refuse(refusal("timeout")), limits.authenticateMs);
    socket.on("message", (data, isBinary) => {
      if (socket.readyState !== socket.OPEN) return;
      this.#silentBeats = 0;
      const message = isBinary ? undefined : parseViewerMessage(data.toString());
      if (message && this.#viewer) this.#handle(this.#viewer, message);
      else if (message?.type === "hello") this.#greet(message);
      else this.refuse(refusal(message ? "bad_token" : "bad_message"));
    });
    socket.on("pong", () => {
      this.#silentBeats = 0;
    });
    // For a broken or oversized frame, ws has already sent the close code that says so.
    socket.on("error", () => this.#closeSoon());
    socket.on("close", () => this.#leave());
  }

  get isStranger(): boolean {
    return !this.#viewer;
  }

  refuse(why: Refusal): void {
    if (this.#socket.readyState === this.#socket.CLOSED) return;
    this.#socket.send(JSON.stringify({ type: "refused", ...why }));
    this.#socket.close(why.reason === "stopping" ? GOING_AWAY : POLICY_VIOLATION, why.reason);
    this.#closeSoon();
  }

  #closeSoon(): void {
    this.#leave();
    this.#timer = setTimeout(() => this.#socket.terminate(), CLOSE_GRACE_MS).unref();
  }

  #leave(): void {
    clearInterval(this.#timer);
    if (this.#viewer) this.#terminal.detach(this.#viewer);
    this.#viewer = undefined;
  }

  #greet({ token, version, size }: Extract<ViewerMessage, { type: "hello" }>): void {
    const why =
      this.#gate.checkToken(token) ??
      (version !== PROTOCOL_VERSION ? refusal("bad_version") : undefined) ??
      (this.#terminal.isFull ? refusal("full") : undefined);
    if (why) {
      this.refuse(why);
      return;
    }
    const viewer = new Viewer(this.#socket, () => this.#terminal.snapshot());
    viewer.wantedSize = usableSize(size);
    this.#viewer = viewer;
    this.#greetedAt = Date.now();
    clearTimeout(this.#timer);
    this.#timer = setInterval(() => this.#beat(viewer), HEARTBEAT_MS);
    this.#terminal.attach(viewer);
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

  #handle(viewer: Viewer, message: ViewerMessage): void {
    switch (message.type) {
      case "input":
        // Closing also drops whatever is queued behind it, and the next hello sets both clocks afresh.
        if (this.#terminal.isAsking && this.#isLate(message.atMs)) this.refuse(refusal("late"));
        else this.#collectInput(viewer, message);
        break;
      case "hold":
        this.#terminal.hold(viewer);
        break;
      case "resize": {
        const size = usableSize(message.size);
        if (size) this.#terminal.resize(viewer, size);
        break;
      }
      case "ack":
        viewer.acknowledge(message.bytes);
        break;
      case "ping":
        viewer.send({ type: "heartbeat" });
        break;
      case "start":
        this.#terminal.startAgain();
        break;
      case "hello":
        this.refuse(refusal("bad_message"));
        break;
      default:
        message satisfies never;
    }
  }

  /** Only a paste's first part counts: the rest may rightly take long. */
  #isLate(atMs: number | undefined): boolean {
    return atMs !== undefined && this.#inputBytes === 0 && Date.now() - this.#greetedAt - atMs > LATE_MS;
  }

  #collectInput(viewer: Viewer, { data, more }: Extract<ViewerMessage, { type: "input" }>): void {
    const fitted = this.#inputBytes <= MAX_INPUT_BYTES;
    // Cut between two parts, a four-byte character is counted as three bytes in each.
    this.#inputBytes += Buffer.byteLength(data) - (/^[\udc00-\udfff]/.test(data) ? 2 : 0);
    const fits = this.#inputBytes <= MAX_INPUT_BYTES;
    if (fitted && !fits) viewer.send({ type: "notice", message: TOO_LARGE });
    this.#input = fits ? this.#input + data : "";
    if (more) return;
    if (this.#input) this.#terminal.input(viewer, this.#input);
    this.#input = "";
    this.#inputBytes = 0;
  }
}
