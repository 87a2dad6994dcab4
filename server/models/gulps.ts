import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";

// Two reads for each frame. Any longer, and the end of a reply would wait for more than one 60 Hz frame.
const REST_MS = 15;
// A stream trickles once small reads after a short wait are this far ahead of the others.
const TRICKLE = { reads: 16, waitMs: 5, bytes: 16 * 1024 };

/** Node has no public way to leave a socket unread: `pause` reads on into a buffer that an error throws away. */
interface Handle {
  reading: boolean;
  readStop(): void;
  readStart(): void;
}

/** By the body of the request that went out on each. */
const sockets = new WeakMap<object, Socket>();

subscribe("undici:client:sendHeaders", (message) => {
  const { request, socket } = message as { request: { body: unknown }; socket: Socket };
  if (Buffer.isBuffer(request.body)) sockets.set(request.body, socket);
});

/**
 * Waking for each token of a fast reply costs more than reading it, so the answer to `sent` is left in the kernel for a
 * moment between reads. Linux hands those bytes over even if the connection breaks meanwhile; elsewhere this does
 * nothing. Returns the way to stop.
 */
export function readInGulps(sent: Buffer): () => void {
  const socket = sockets.get(sent);
  if (!socket || process.platform !== "linux") return () => {};
  const handle = (): Handle | undefined => Reflect.get(socket, "_handle") ?? undefined;
  let timer: NodeJS.Timeout | undefined;
  let isResting = false;
  let lead = 0;
  let sinceMs = 0;

  const wake = (): void => {
    if (isResting && handle()?.reading) handle()?.readStart();
    isResting = false;
    sinceMs = Date.now();
  };
  const onRead = ({ length }: Buffer): void => {
    if (isResting) return;
    const nowMs = Date.now();
    const isQuick = nowMs - sinceMs < TRICKLE.waitMs && length < TRICKLE.bytes;
    // One slow read may only mean that this process was busy.
    lead = Math.max(0, Math.min(2 * TRICKLE.reads, lead + (isQuick ? 1 : -1)));
    sinceMs = nowMs;
    if (lead < TRICKLE.reads || length >= TRICKLE.bytes) return;
    handle()?.readStop();
    isResting = true;
    timer = timer?.refresh() ?? setTimeout(wake, REST_MS);
  };
  socket.on("data", onRead);
  return () => {
    socket.off("data", onRead);
    clearTimeout(timer);
    wake();
  };
}
