import type { WebSocket } from "ws";
import { KiB, limits } from "../../shared/limits.ts";
import { ACK_EVERY_BYTES, type ServerMessage, type Size } from "../../shared/protocol.ts";

// How far a viewer may lag, beyond its last snapshot, before output is skipped in favour of a new one.
const WINDOW_BYTES = 512 * KiB;
// A viewer with this many messages stuck in the socket has stopped reading for good.
const MAX_UNSENT_MESSAGES = 1000;
const OUTPUT_FRAME_BYTES = limits.socketMessageBytes / 4;
// An echo this small fits in one packet, so compressing it, which happens on another thread, could only delay it.
const ECHO_BYTES = 1 * KiB;

export interface Snapshot {
  size: Size;
  output: Buffer;
}

/** The sending side of one connection to a terminal. It never buffers more than a window and a snapshot. */
export class Viewer {
  /** The grid that would fill this viewer's window. */
  wantedSize: Size | undefined;
  readonly #socket: WebSocket;
  readonly #takeSnapshot: () => Snapshot;
  #sentBytes = 0;
  #flushedBytes = 0;
  #claimedBytes = 0;
  #snapshotEnd = 0;
  #unsentMessages = 0;
  #behind = false;
  #awaitsEcho = false;

  constructor(socket: WebSocket, takeSnapshot: () => Snapshot) {
    this.#socket = socket;
    this.#takeSnapshot = takeSnapshot;
  }

  send(message: ServerMessage): void {
    if (++this.#unsentMessages > MAX_UNSENT_MESSAGES) this.#socket.terminate();
    else this.#socket.send(JSON.stringify(message), () => this.#unsentMessages--);
  }

  /** Replaces the viewer's screen, now or as soon as it has caught up. */
  refresh(): void {
    this.#behind = this.#sentBytes - this.#ackedBytes > WINDOW_BYTES;
    if (this.#behind) return;
    const { size, output } = this.#takeSnapshot();
    this.send({ type: "screen", size, bytes: output.length });
    this.#sendOutput(output, true);
    this.#snapshotEnd = this.#sentBytes;
  }

  show(output: Buffer): void {
    this.#behind ||= this.#sentBytes - Math.max(this.#ackedBytes, this.#snapshotEnd) > WINDOW_BYTES;
    if (this.#behind) return;
    this.#sendOutput(output, !this.#awaitsEcho || output.length > ECHO_BYTES);
    this.#awaitsEcho = false;
  }

  expectEcho(): void {
    this.#awaitsEcho = true;
  }

  acknowledge(bytes: number): void {
    this.#claimedBytes = bytes;
    this.#catchUp();
  }

  /** What has not left this process cannot have been drawn, whatever the viewer says. */
  get #ackedBytes(): number {
    return Math.min(this.#claimedBytes, this.#flushedBytes);
  }

  #catchUp(): void {
    if (this.#behind && this.#sentBytes - this.#ackedBytes <= ACK_EVERY_BYTES) this.refresh();
  }

  #sendOutput(output: Buffer, compress: boolean): void {
    for (let start = 0; start < output.length; start += OUTPUT_FRAME_BYTES) {
      const frame = output.subarray(start, start + OUTPUT_FRAME_BYTES);
      this.#socket.send(frame, { compress }, (error) => {
        if (error) return;
        this.#flushedBytes += frame.length;
        this.#catchUp();
      });
    }
    this.#sentBytes += output.length;
  }
}
