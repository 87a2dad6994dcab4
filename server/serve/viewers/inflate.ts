import { constants, inflateRawSync } from "node:zlib";
import type { WebSocket } from "ws";
import { KiB } from "../../../shared/limits.ts";
import { attempt } from "../../base/problem.ts";

const SMALL_BYTES = 1 * KiB;
// What the sender leaves off the end of each message.
const TRAILER = Buffer.from([0, 0, 0xff, 0xff]);
const OPTIONS = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: SMALL_BYTES, maxOutputLength: SMALL_BYTES };

interface Extension {
  decompress(data: Buffer, isLast: boolean, done: (error: Error | null, message?: Buffer) => void): void;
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
    const isSmall = isFirst && isLast && data.length < SMALL_BYTES;
    isFirst = isLast;
    const message = isSmall && attempt(() => inflateRawSync(Buffer.concat([data, TRAILER]), OPTIONS));
    // Any sooner, and a burst of them would hold up the other sockets.
    if (message) setImmediate(done, null, message);
    else usual(data, isLast, done);
  };
}
