import { HUGE_CHARS, letKeysIn } from "./paced.ts";

const NEWLINE = 10;
const HEAD_BYTES = 1024;

export interface Line {
  /** Of one that is too long, only the start. */
  text: string;
  isTooLong: boolean;
}

/**
 * The lines of a stream, trimmed, less the blank ones. It reads no faster than they are taken. A line over the limit
 * is reported at once, and the rest of it is passed over.
 */
export async function* readLines(stream: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Line> {
  const parts: Buffer[] = [];
  let bytes = 0;
  const take = (length?: number): string => Buffer.concat(parts.splice(0), length).toString().trim();
  for await (const chunk of stream) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start);
      if (bytes <= maxBytes) {
        const part = chunk.subarray(start, end < 0 ? undefined : end);
        parts.push(part);
        bytes += part.length;
        if (bytes > maxBytes) yield { text: take(Math.min(bytes, HEAD_BYTES)), isTooLong: true };
      }
      if (end < 0) break;
      const text = take();
      [start, bytes] = [end + 1, 0];
      if (text.length > HUGE_CHARS) await letKeysIn();
      if (text) yield { text, isTooLong: false };
    }
  }
  const text = take();
  if (text) yield { text, isTooLong: false };
}
