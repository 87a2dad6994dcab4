import { createContext, runInContext } from "node:vm";

/** For this long after a renderer was stopped, the next gets a tenth of its time, lest a screenful of them add up. */
const WARY_MS = 500;
const MOST_TRIES = 3;
const context = createContext({ render: undefined });
let stoppedAtMs = Number.NEGATIVE_INFINITY;

/** What a renderer makes of text from a model. Undefined if it throws, or has to be stopped for taking too long. */
export function inTime<Result>(limitMs: number, render: () => Result): Result | undefined {
  const timeout = performance.now() - stoppedAtMs < WARY_MS ? Math.ceil(limitMs / 10) : limitMs;
  context.render = render;
  for (let tries = 1; ; tries++) {
    const before = process.cpuUsage();
    try {
      // A script's timeout is the only way to stop code that never yields. It reaches the functions that the script calls.
      return runInContext("render()", context, { timeout });
    } catch (error) {
      // The error belongs to the script's own context, so it is no instance of our `Error`.
      if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    }
    const { user, system } = process.cpuUsage(before);
    // On a busy machine, the time may have gone to other programs.
    if ((user + system) / 1000 < timeout / 2 && tries < MOST_TRIES) continue;
    stoppedAtMs = performance.now();
    return undefined;
  }
}
