import { readSync } from "node:fs";
import { KiB } from "../../shared/limits.ts";

export interface Line {
  /** Where it starts in the file. */
  offset: number;
  /** With its line break, if it has one. */
  bytes: Buffer;
}

export const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * KiB;

export function readAt(fd: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
}

/** The lines between two offsets, last first. Only one line and one chunk are held at a time. */
export function* linesBackward(fd: number, start: number, end: number): Generator<Line> {
  let later: Buffer[] = [];
  for (let offset = end; offset > start; ) {
    const length = Math.min(CHUNK_BYTES, offset - start);
    offset -= length;
    let chunk = readAt(fd, offset, length);
    for (;;) {
      // A line's own break does not end the one before it.
      const cut = (later.length ? chunk : chunk.subarray(0, -1)).lastIndexOf(NEWLINE) + 1;
      if (!cut) break;
      const head = chunk.subarray(cut);
      yield { offset: offset + cut, bytes: later.length ? Buffer.concat([head, ...later]) : head };
      [chunk, later] = [chunk.subarray(0, cut), []];
    }
    later.unshift(chunk);
  }
  if (later.length) yield { offset: start, bytes: Buffer.concat(later) };
}
