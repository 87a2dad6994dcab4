import type { Terminal } from "@xterm/xterm";
import { ACK_EVERY_BYTES, type Size } from "../../shared/protocol.ts";

/** Abandons any half-read sequence and resets the terminal. xterm's reset alone would leave the cursor hidden. */
const RESET = "\x18\x1bc\x1b[?25h";

interface OutputHost {
  acknowledge(bytes: number): void;
  snapshotDrawn(): void;
}

/**
 * Feeds the terminal. xterm cannot drop what it has been given, so output waits here while it is busy. Progress
 * follows the parser, not animation frames, which a background tab does not get.
 */
export class Output {
  readonly #terminal: Terminal;
  readonly #host: OutputHost;
  #waiting: Uint8Array[] = [];
  #snapshot: { size: Size; missingBytes: number } | undefined;
  #busy = false;
  #bytes = { received: 0, acknowledged: 0 };

  constructor(terminal: Terminal, host: OutputHost) {
    this.#terminal = terminal;
    this.#host = host;
  }

  /** Counts start again with each socket. */
  newSocket(): void {
    this.#bytes = { received: 0, acknowledged: 0 };
    this.#waiting = [];
    this.#snapshot = undefined;
  }

  /** The old screen stays until the whole snapshot is here, so that it is replaced in one frame. */
  expectSnapshot(size: Size, bytes: number): void {
    this.#waiting = [];
    this.#snapshot = { size, missingBytes: bytes };
    this.#feed();
  }

  /** Leaves nothing of the screen or of the lines above it. */
  wipe(): void {
    this.#waiting = [];
    this.#snapshot = undefined;
    this.#terminal.write(`${RESET}\x1b[?25l`);
  }

  write(data: Uint8Array): void {
    this.#bytes.received += data.length;
    this.#waiting.push(data);
    if (this.#snapshot) this.#snapshot.missingBytes -= data.length;
    this.#feed();
  }

  #feed(): void {
    const snapshot = this.#snapshot;
    if (this.#busy || (snapshot ? snapshot.missingBytes > 0 : this.#waiting.length === 0)) return;
    const terminal = this.#terminal;
    const bytes = this.#bytes;
    const drawn = bytes.received;
    const chunks: (Uint8Array | string)[] = this.#waiting.splice(0);
    this.#snapshot = undefined;
    this.#busy = true;
    if (snapshot) terminal.write(RESET, () => terminal.resize(snapshot.size.cols, snapshot.size.rows));
    const last = chunks.pop() ?? "";
    for (const chunk of chunks) terminal.write(chunk);
    terminal.write(last, () => {
      this.#busy = false;
      if (bytes === this.#bytes) {
        if (drawn - bytes.acknowledged >= ACK_EVERY_BYTES) {
          bytes.acknowledged = drawn;
          this.#host.acknowledge(drawn);
        }
        if (snapshot) this.#host.snapshotDrawn();
      }
      this.#feed();
    });
  }
}
