import { closeSync, constants, openSync, readSync } from "node:fs";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { TextDecoder } from "node:util";
import { breaksAtCr, utf16Of } from "./forms.ts";
import { refuseBinary } from "./inspect.ts";

const CHUNK_BYTES = 64 * 1024;
const CHUNKS_BETWEEN_YIELDS = 32;
// More than any result can show, so that a secret is whole when the line is masked.
const MAX_LINE_BYTES = 64 * 1024;
// Past this, counting the lines that nobody asked for is not worth the wait.
const MAX_COUNTED_BYTES = 8 * 1024 * 1024;

/**
 * Hands `take` each line from number `first` on, until it returns false. Memory stays flat whatever the file holds.
 * Gives the number of lines in the file, unless it is large and was not read to its end.
 */
export async function scanLines(
  file: { path: string; name: string },
  first: number,
  signal: AbortSignal,
  take: (line: string, number: number) => boolean,
): Promise<number | undefined> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const line = Buffer.allocUnsafe(MAX_LINE_BYTES);
  let lineBytes = 0;
  let number = 1;
  let wanted = true;
  let unfinished = false;
  let lineEnd = 0x0a;
  let decoder: TextDecoder | undefined;
  const endLine = (): void => {
    if (wanted && number >= first) {
      const text = line.toString("utf8", 0, lineBytes).replace(/\r$/, "");
      wanted = take(number === 1 ? text.replace(/^\ufeff/, "") : text, number);
    }
    lineBytes = 0;
    number++;
  };

  // Synchronous reads: for a small file the thread pool costs more than the read.
  const fd = openSync(file.path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    for (let chunks = 1; wanted || chunks * CHUNK_BYTES <= MAX_COUNTED_BYTES; chunks++) {
      const read = chunk.subarray(0, readSync(fd, chunk));
      if (read.length === 0) {
        if (unfinished) endLine();
        return number - 1;
      }
      const wide = chunks === 1 && utf16Of(read);
      if (wide) decoder = new TextDecoder(wide);
      const bytes = decoder ? Buffer.from(decoder.decode(read, { stream: true })) : read;
      if (chunks === 1) {
        refuseBinary(bytes, file.name);
        if (breaksAtCr(bytes)) lineEnd = 0x0d;
      }
      for (let start = 0; start < bytes.length; ) {
        const newline = bytes.indexOf(lineEnd, start);
        unfinished = newline < 0;
        const end = unfinished ? bytes.length : newline;
        if (wanted && number >= first) lineBytes += bytes.copy(line, lineBytes, start, end);
        if (!unfinished) endLine();
        start = end + 1;
      }
      if (chunks % CHUNKS_BETWEEN_YIELDS === 0) await yieldToEvents(undefined, { signal });
    }
    return undefined;
  } finally {
    closeSync(fd);
  }
}
