import { inflateSync } from "fflate/browser";
import type { WebSocket } from "ws";
import { KiB } from "../../../shared/limits.ts";
import { attempt } from "../../base/problem.ts";

// A key takes half of this.
const SMALL_BYTES = 96;
// What the sender leaves off the end of each message, and then an empty last block.
const ENDING = Buffer.from([0, 0, 0xff, 0xff, 3, 0]);
const out = new Uint8Array(1 * KiB);

interface Extension {
  decompress(data: Buffer, isLast: boolean, done: (error: Error | null, message?: Buffer) => void): void;
}

/** Node's zlib would set up a whole stream for it. Undefined if it cannot be unpacked, or may not have fitted. */
function inflateSmall(data: Buffer): Buffer | undefined {
  const message = attempt(() => inflateSync(Buffer.concat([data, ENDING]), { out: out.fill(0) }));
  return message && message.length < out.length ? Buffer.from(message) : undefined;
}

/**
 * A browser compresses even one key, and ws would take it to another thread and back three times. This unpacks a small
 * message on the spot, which needs `clientNoContextTakeover`. All else, faults too, is left to ws.
 */
export function inflateKeysAtOnce(socket: WebSocket): void {
  const extension: Extension | undefined = Reflect.get(socket, "_extensions")["permessage-deflate"];
  if (!extension) return;
  const usual = extension.decompress.bind(extension);
  let isFirst = true;
  extension.decompress = (data, isLast, done): void => {
    const message = isFirst && isLast && data.length < SMALL_BYTES && inflateSmall(data);
    isFirst = isLast;
    // Any sooner, and a burst of them would hold up the other sockets.
    if (message) setImmediate(done, null, message);
    else usual(data, isLast, done);
  };
}
