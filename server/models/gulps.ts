import type { Socket } from "node:net";
import { onBeat } from "../base/beat.ts";

// A read at each beat finds the reply's end within one 60 Hz frame. Its text is handed over about eight times a second.
const READS_A_GULP = 8;
// A stream trickles once small reads after a short wait are this far ahead of the others.
const TRICKLE = { reads: 16, waitMs: 5, bytes: 16 * 1024 };

const inlets = new WeakMap<Socket, Inlet>();
/** The one whose bytes undici is parsing. */
let current: Inlet | undefined;

/**
 * Hands what a socket reads straight to undici, since Node's stream between the two costs more than the parsing.
 *
 * Waking for each token of a fast reply costs more than reading it too, so such a reply is left in the kernel for a moment
 * between reads. Only on Linux, which hands those bytes over even if the connection breaks meanwhile.
 */
class Inlet {
  readonly #socket: Socket;
  #unread: Buffer | null = null;
  #isResting = false;
  #lead = 0;
  #sinceMs = 0;
  #heldReads = 0;
  #held: (() => void) | undefined;

  constructor(socket: Socket) {
    this.#socket = socket;
    const read = socket.read.bind(socket);
    socket.read = (size?: number): unknown => {
      // Node itself names a size. undici may have put some bytes back.
      if (size !== undefined || socket.readableLength > 0) return read(size);
      const chunk = this.#unread;
      this.#unread = null;
      return chunk;
    };
  }

  /** Says whether to read on. */
  take(chunk: Buffer): boolean {
    // A read over TLS comes a record at a time.
    if (!this.#isResting) this.#judge(chunk.length);
    this.#unread = this.#unread ? Buffer.concat([this.#unread, chunk]) : chunk;
    current = this;
    this.#socket.emit("readable");
    current = undefined;
    return !this.#isResting;
  }

  pace(handOver: () => void): void {
    if (this.#isResting) this.#held = handOver;
    else handOver();
  }

  endReply(): void {
    this.#lead = 0;
    if (this.#isResting) this.#tick();
  }

  #judge(bytes: number): void {
    const nowMs = Date.now();
    const isQuick = nowMs - this.#sinceMs < TRICKLE.waitMs && bytes < TRICKLE.bytes;
    // One slow read may only mean that this process was busy.
    this.#lead = Math.max(0, Math.min(2 * TRICKLE.reads, this.#lead + (isQuick ? 1 : -1)));
    this.#sinceMs = nowMs;
    this.#isResting = this.#lead >= TRICKLE.reads && bytes < TRICKLE.bytes && process.platform === "linux";
    if (this.#isResting) onBeat(this.#tick);
    if (!this.#isResting || ++this.#heldReads >= READS_A_GULP) this.#release();
  }

  readonly #tick = (): boolean => {
    // Nothing has come for a whole beat.
    if (!this.#isResting) {
      this.#release();
      return false;
    }
    this.#isResting = false;
    this.#sinceMs = Date.now();
    if (!this.#socket.destroyed) this.#socket._read(0);
    return true;
  };

  #release(): void {
    this.#held?.();
    this.#held = undefined;
    this.#heldReads = 0;
  }
}

/** The `onread` option of a model's connections. */
export const onread = {
  buffer: Buffer.allocUnsafeSlow(64 * 1024),
  callback(this: Socket, bytes: number, buffer: Buffer): boolean {
    const inlet = inlets.get(this) ?? new Inlet(this);
    inlets.set(this, inlet);
    return inlet.take(Buffer.from(buffer.subarray(0, bytes)));
  },
};

/** For a handler of undici's, as a body arrives. Calls `handOver` now, or once the gulp is whole. */
export function paceReply(handOver: () => void): void {
  if (current) current.pace(handOver);
  else handOver();
}

/** For the same, as the body ends. The connection's next reply starts afresh. */
export function endReply(): void {
  current?.endReply();
}
