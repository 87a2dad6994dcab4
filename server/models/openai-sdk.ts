import { OpenAI } from "openai/client";
import { _iterSSEMessages } from "openai/core/streaming";
import type { ModelProfile } from "../config/profile.ts";
import { createClient, type Wire } from "./wire.ts";

export function openAiClient(profile: ModelProfile): OpenAI {
  return createClient(profile, (options) => new OpenAI(options));
}

/** The SDK's typed stream would fail on the blank events that gateways send to keep a connection open. */
export const events: Wire["events"] = (response) => _iterSSEMessages(response, new AbortController());
