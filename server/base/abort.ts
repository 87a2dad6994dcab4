import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

/** Stops waiting, though the work goes on. */
export async function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  const finished = new AbortController();
  const aborting = signal.aborted ? Promise.resolve() : once(signal, "abort", { signal: finished.signal });
  const aborted = aborting.then(() => Promise.reject(signal.reason));
  try {
    return await Promise.race([work, aborted]);
  } finally {
    finished.abort();
  }
}

/** Stops waiting after a time, though the work goes on. The wait does not keep the process alive. */
export function waitAtMost<Result>(ms: number, work: Promise<Result> | undefined): Promise<Result | undefined> {
  return Promise.race([work, sleep(ms, undefined, { ref: false })]);
}
