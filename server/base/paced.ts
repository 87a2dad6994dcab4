import { setImmediate as nextTurn } from "node:timers/promises";

// Short enough that typing does not lag.
const STRETCH_MS = 8;

/** Does blocking work on each item, and lets the rest of the program run in between. */
export async function paced<Item>(
  items: Iterable<Item>,
  work: (item: Item) => void,
  signal?: AbortSignal,
): Promise<void> {
  let untilMs = performance.now() + STRETCH_MS;
  for (const item of items) {
    work(item);
    if (performance.now() < untilMs) continue;
    await nextTurn();
    signal?.throwIfAborted();
    untilMs = performance.now() + STRETCH_MS;
  }
}
