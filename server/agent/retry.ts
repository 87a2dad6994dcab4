import { setTimeout as sleep } from "node:timers/promises";
import { toProblem } from "../base/problem.ts";
import { ModelError } from "../models/model.ts";
import type { Activity } from "./protocol.ts";

const LADDER_SECONDS = [3, 5, 10, 20, 30];
const TOP_RUNG_SECONDS = 60;
// A longer timer would overflow, and fire at once.
const MAX_WAIT_MS = 2 ** 31 - 1;

/** Tries a model request again, after longer and longer waits, for as long as its failure may pass. */
export class Retries {
  readonly #maxRetries: () => number;
  readonly #onWait: (activity: Activity) => void;
  #skip: AbortController | undefined;

  constructor(maxRetries: () => number, onWait: (activity: Activity) => void) {
    this.#maxRetries = maxRetries;
    this.#onWait = onWait;
  }

  async run<Result>(request: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await request();
      } catch (error) {
        if (signal.aborted || !(error instanceof ModelError && error.transient) || attempt > this.#maxRetries())
          throw error;
        await this.#wait(attempt, error, signal);
      }
    }
  }

  skipWait(): void {
    this.#skip?.abort();
  }

  async #wait(attempt: number, error: ModelError, signal: AbortSignal): Promise<void> {
    const rungMs = (LADDER_SECONDS[attempt - 1] ?? TOP_RUNG_SECONDS) * 1000;
    const waitMs = Math.min(Math.max(rungMs, error.retryAfterMs ?? 0), MAX_WAIT_MS);
    this.#skip = new AbortController();
    const [maxAttempts, untilMs] = [this.#maxRetries(), Date.now() + waitMs];
    this.#onWait({ kind: "retry", attempt, maxAttempts, untilMs, problem: toProblem(error) });
    await sleep(waitMs, undefined, { signal: AbortSignal.any([signal, this.#skip.signal]) }).catch(() =>
      signal.throwIfAborted(),
    );
  }
}
