import type { ModelProfile } from "../config/profile.ts";
import { connectModel } from "./connect.ts";
import { withDeadline } from "./deadline.ts";

// A local server may have to load the model first.
const TIMEOUT_MS = 120_000;

/** Tries a profile with the smallest of requests, and resolves with what the model said. */
export async function greet(profile: ModelProfile, options: Parameters<typeof connectModel>[1]): Promise<string> {
  const model = await connectModel(profile, options);
  const request = { system: "Reply in one word.", tools: [], sessionId: "test" };
  const { text } = await withDeadline(TIMEOUT_MS, (signal) =>
    model.ask({ ...request, messages: [{ role: "user", text: "Hello" }] }, { signal, onDelta: (): void => {} }),
  );
  return options.secrets.mask(text);
}
