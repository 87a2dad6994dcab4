import { OpenAI } from "openai/client";
import type { ModelProfile } from "../config/profile.ts";
import { createClient } from "./wire.ts";

export function openAiClient(profile: ModelProfile): OpenAI {
  return createClient(profile, (options) => new OpenAI(options));
}
