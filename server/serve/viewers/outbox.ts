import type { Duplex } from "node:stream";
import type { WebSocket } from "ws";
import { KiB, limits } from "../../../shared/limits.ts";

const OUTPUT_FRAME_BYTES = limits.socketMessageBytes / 4;
// This much fits in one packet. Compressing it, which happens on another thread, could only delay it and what follows.
const PACKET_BYTES = 1 * KiB;
// A viewer with this many messages stuck on their way has stopped reading for good.
const MAX_UNSENT_MESSAGES = 1000;

export interface Line {
  socket: WebSocket;
  /** The connection under the socket. */
  stream: Duplex;
  /** Compressing costs each socket its own memory, its own copy of the output and its own pass over it. */
  compresses: boolean;
}

/** What waits to go down one socket, in order. Its buffers are shared with other viewers. */
export class Outbox {
  /** Output that has left this process. */
  flushedBytes = 0;
  /** Whether the next output is likely to be the echo of a key. */
  awaitsEcho = false;
  readonly #line: Line;
  readonly #onFlushed: () => void;
  /** A message as JSON, or a run of output. */
  #waiting: (Buffer | Buffer[])[] = [];
  #unsentMessages = 0;

  constructor(line: Line, onFlushed: () => void) {
    this.#line = line;
    this.#onFlushed = onFlushed;
  }

  addMessage(json: Buffer): void {
    if (++this.#unsentMessages > MAX_UNSENT_MESSAGES) this.#line.socket.terminate();
    else this.#waiting.push(json);
  }

  addOutput(output: Buffer): void {
    const last = this.#waiting.at(-1);
    if (Array.isArray(last)) last.push(output);
    else this.#waiting.push([output]);
  }

  flush(): void {
    const { socket, stream, compresses } = this.#line;
    const waiting = this.#waiting;
    this.#waiting = [];
    if (socket.readyState !== socket.OPEN) return;
    stream.cork();
    for (const item of waiting) {
      if (!Array.isArray(item)) this.#sendMessage(item);
      else if (compresses && item.length > 1) this.#sendOutput(Buffer.concat(item));
      else for (const output of item) this.#sendOutput(output);
    }
    stream.uncork();
  }

  #sendMessage(json: Buffer): void {
    const { socket, compresses } = this.#line;
    socket.send(
      json,
      { binary: false, compress: compresses && json.length > PACKET_BYTES },
      () => this.#unsentMessages--,
    );
  }

  #sendOutput(output: Buffer): void {
    const compress = this.#line.compresses && (!this.awaitsEcho || output.length > PACKET_BYTES);
    this.awaitsEcho = false;
    for (let start = 0; start < output.length; start += OUTPUT_FRAME_BYTES) {
      const frame = output.subarray(start, start + OUTPUT_FRAME_BYTES);
      this.#line.socket.send(frame, { compress }, (error) => {
        if (error) return;
        this.flushedBytes += frame.length;
        this.#onFlushed();
      });
    }
  }
}
