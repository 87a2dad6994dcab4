import { setImmediate as nextTurn } from "node:timers/promises";

// Short enough that typing does not lag.
const STRETCH_MS = 8;

/** Reading and saving more text than this is work enough for one turn of the event loop. */
export const HUGE_CHARS = 100_000;

/** Resolves once waiting input has been read. */
export async function letKeysIn(): Promise<void> {
  // After input or a reply, the first of these comes before Node looks for more.
  await nextTurn();
  await nextTurn();
}

let line: Promise<void> = Promise.resolve();

/** The same for many tasks that start together: keys are let in between each and the next. */
export function waitInLine(): Promise<void> {
  line = line.then(letKeysIn);
  return line;
}

/** For blocking work in many steps. Awaited between them, it lets the rest of the program run now and then. */
export function pauses(signal?: AbortSignal): () => Promise<void> | undefined {
  let sinceMs = Date.now();
  const pause = async (): Promise<void> => {
    await letKeysIn();
    signal?.throwIfAborted();
    sinceMs = Date.now();
  };
  // `performance` takes a millisecond to load. This clock may be set back.
  return () => (Math.abs(Date.now() - sinceMs) < STRETCH_MS ? undefined : pause());
}

/** Does blocking work on each item, and lets the rest of the program run in between. */
export async function paced<Item>(
  items: Iterable<Item>,
  work: (item: Item) => void,
  signal?: AbortSignal,
): Promise<void> {
  const pause = pauses(signal);
  for (const item of items) {
    work(item);
    const paused = pause();
    if (paused) await paused;
  }
}
