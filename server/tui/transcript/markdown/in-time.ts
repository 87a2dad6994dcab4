import { runInNewContext } from "node:vm";

/** What a renderer makes of text from a model. Undefined if it throws, or has to be stopped for taking too long. */
export function inTime<Result>(limitMs: number, render: () => Result): Result | undefined {
  try {
    // A script's timeout is the only way to stop code that never yields. It reaches the functions that the script calls.
    return runInNewContext("render()", { render }, { timeout: limitMs });
  } catch {
    return undefined;
  }
}
