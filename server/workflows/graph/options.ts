import { isRecord } from "../../base/json.ts";
import type { NodeOptions } from "../api.d.ts";
import { GraphError } from "./draft.ts";
import type { Tries } from "./graph.ts";

// The longest that a timer can wait.
const MAX_SECONDS = 2_147_483;

/** Nothing checks the types of a workflow before it runs, so the builder does. `what` is as in `the timeout of "a"`. */
export function insist(holds: boolean, what: string, expected: string): void {
  if (!holds) throw new GraphError("bad_option", `Expected ${expected} as ${what}.`);
}

/** A misspelt option must not pass for its default. */
export function onlyKeys(options: unknown, known: string[], owner: string): void {
  insist(isRecord(options), `the options of ${owner}`, "an object");
  const stray = Object.keys(options as object).find((key) => !known.includes(key));
  if (stray) throw new GraphError("bad_option", `There is no option "${stray}" for ${owner}. Use ${known.join(", ")}.`);
}

export function aFunction<Given>(given: Given, what: string): Given {
  insist(typeof given === "function", what, "a function");
  return given;
}

export function aCount(given: number, what: string): number {
  insist(Number.isSafeInteger(given) && given >= 1, what, "a whole number of 1 or more");
  return given;
}

export function triesOf(
  name: string,
  { timeout, retry = {} }: NodeOptions,
  usual: Omit<Tries, "backoffSeconds">,
): Tries {
  onlyKeys(retry, ["maxAttempts", "backoff"], `the retry of "${name}"`);
  const { maxAttempts = usual.maxAttempts, backoff = 0 } = retry;
  const timeoutSeconds = timeout === undefined ? usual.timeoutSeconds : timeout;
  const isSeconds = (seconds: unknown): boolean =>
    typeof seconds === "number" && seconds >= 0 && seconds <= MAX_SECONDS;
  const isTimeout = timeoutSeconds === null || (isSeconds(timeoutSeconds) && timeoutSeconds > 0);
  insist(isTimeout, `the timeout of "${name}"`, `null, or seconds above 0 and up to ${MAX_SECONDS},`);
  insist(isSeconds(backoff), `the backoff of "${name}"`, `seconds from 0 to ${MAX_SECONDS}`);
  return { timeoutSeconds, maxAttempts: aCount(maxAttempts, `maxAttempts of "${name}"`), backoffSeconds: backoff };
}
