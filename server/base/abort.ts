import { setTimeout as sleep } from "node:timers/promises";

/** Stops waiting, though the work goes on. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    // Work that is already done still counts.
    if (signal.aborted) queueMicrotask(abort);
    else signal.addEventListener("abort", abort, { once: true });
  });
}

/** Stops waiting after a time, though the work goes on. The wait does not keep the process alive. */
export function waitAtMost<Result>(ms: number, work: Promise<Result> | undefined): Promise<Result | undefined> {
  return Promise.race([work, sleep(ms, undefined, { ref: false })]);
}
