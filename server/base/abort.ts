import { once } from "node:events";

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
