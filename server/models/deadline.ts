import { ModelError } from "./model.ts";

/** For a request that a person is waiting for: even a service that trickles gets no longer than this. */
export async function withDeadline<Result>(ms: number, ask: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const signal = AbortSignal.timeout(ms);
  try {
    return await ask(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new ModelError("timeout", "The service took too long to answer. Check it, and try again.");
  }
}
