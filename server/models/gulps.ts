import type { Socket } from "node:net";
import { onBeat } from "../base/beat.ts";

// A read at each beat finds the reply's end within one 60 Hz frame. The rest is parsed about five times a second:
// a larger gulp would keep a key waiting.
const READS_A_GULP = 12;
// A stream trickles once small reads after a short wait are this far ahead of the others.
const TRICKLE = { reads: 16, waitMs: 5, bytes: 16 * 1024 };
const LAST_CHUNK = "0\r\n\r\n";

const inlets = new WeakMap<Socket, Inlet>();

/**
 * Hands what a socket reads straight to undici, since Node's stream between the two costs more than the parsing.
 *
 * Waking for each token of a fast reply costs more than reading it too, so such a reply is left in the kernel between
 * beats, and passed on in gulps. Only on Linux, which hands those bytes over even if the connection breaks meanwhile.
 */
class Inlet {
  readonly #socket: Socket;
  /** A character for each byte, which is cheaper to make than a buffer. */
  #held = "";
  #heldReads = 0;
  #isResting = false;
  #lead = 0;
  #sinceMs = 0;

  constructor(socket: Socket) {
    this.#socket = socket;
    const [read, destroy, unref] = [socket.read.bind(socket), socket.destroy.bind(socket), socket.unref.bind(socket)];
    socket.read = (size?: number): unknown => {
      // Node names a size, as it does when the other side has finished. undici never does.
      if (size !== undefined) this.#pass();
      if (size !== undefined || socket.readableLength > 0) return read(size);
      const held = this.#held;
      this.#held = "";
      return held ? Buffer.from(held, "latin1") : null;
    };
    // What came before a failure still counts.
    socket.destroy = (error?: Error): Socket => {
      this.#pass();
      return destroy(error);
    };
    // undici does this once a reply is over, however it ended. A hang-up must be seen before the next request is sent.
    socket.unref = (): Socket => {
      this.#endReply();
      return unref();
    };
  }

  /** Says whether to read on. */
  take(chunk: string): boolean {
    this.#held += chunk;
    if (chunk.endsWith(LAST_CHUNK)) this.#endReply();
    // A read over TLS comes a record at a time, and only the first counts.
    else if (!this.#isResting) this.#judge(chunk.length);
    if (!this.#isResting || this.#heldReads >= READS_A_GULP) this.#pass();
    return !this.#isResting;
  }

  #judge(bytes: number): void {
    const nowMs = Date.now();
    const isQuick = nowMs - this.#sinceMs < TRICKLE.waitMs && bytes < TRICKLE.bytes;
    this.#sinceMs = nowMs;
    // One slow read may only mean that this process was busy.
    this.#lead = Math.max(0, Math.min(2 * TRICKLE.reads, this.#lead + (isQuick ? 1 : -1)));
    this.#isResting = this.#lead >= TRICKLE.reads && bytes < TRICKLE.bytes && process.platform === "linux";
    this.#heldReads++;
    if (this.#isResting) onBeat(this.#tick);
  }

  /** If nothing has come for a whole beat, the reply has stalled, and what is held should be seen. */
  readonly #tick = (): boolean => {
    const hasRead = this.#isResting;
    if (hasRead) this.#goOn();
    else this.#pass();
    return hasRead;
  };

  #endReply(): void {
    this.#lead = 0;
    this.#goOn();
  }

  #goOn(): void {
    if (this.#isResting && !this.#socket.destroyed) this.#socket._read(0);
    this.#isResting = false;
    this.#sinceMs = Date.now();
  }

  #pass(): void {
    this.#heldReads = 0;
    if (this.#held.length > 0 && !this.#socket.destroyed) this.#socket.emit("readable");
  }
}

/** The `onread` option of a model's connections. */
export const onread = {
  buffer: Buffer.allocUnsafeSlow(64 * 1024),
  callback(this: Socket, bytes: number, buffer: Buffer): boolean {
    let inlet = inlets.get(this);
    if (!inlet) {
      inlet = new Inlet(this);
      inlets.set(this, inlet);
    }
    return inlet.take(buffer.toString("latin1", 0, bytes));
  },
};
