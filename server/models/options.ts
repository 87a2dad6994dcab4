import { isRecord } from "../base/json.ts";
import type { ModelRequest } from "./model.ts";

export type Fields = Record<string, unknown>;

// These shape the answer to the user, and would garble a title or a summary, or keep it at the service.
const CONVERSATION_ONLY = [
  ...["stop", "stop_sequences", "response_format", "prediction", "tool_choice"],
  ...["store", "previous_response_id", "conversation"],
];
const NEED_TOOLS = ["tool_choice", "parallel_tool_calls"];
const MIN_THINKING_TOKENS = 1024;
/** Where Claude's format, and gateways to it, keep a thinking budget that counts towards the output limit. */
const BUDGETS = { thinking: "budget_tokens", reasoning: "max_tokens" };

/** The profile's chat options as one request takes them. `loweredLimit` is set if it has less room than the profile gives. */
export function optionsFor(options: Fields, { side, tools }: ModelRequest, loweredLimit: number | undefined): Fields {
  const fitted = { ...options };
  for (const key of [...(side ? CONVERSATION_ONLY : []), ...(tools.length ? [] : NEED_TOOLS)]) delete fitted[key];
  for (const key of side ? ["text", "output_config"] : []) {
    const value = fitted[key];
    if (isRecord(value)) fitted[key] = { ...value, format: undefined };
  }
  for (const [key, field] of Object.entries(BUDGETS)) {
    const value = fitted[key];
    // A budget that still fits stays, since changing it costs the cached prefix.
    if (!loweredLimit || !isRecord(value) || !(Number(value[field]) + MIN_THINKING_TOKENS > loweredLimit)) continue;
    const budget = Math.floor(loweredLimit / 2);
    fitted[key] = budget >= MIN_THINKING_TOKENS ? { ...value, [field]: budget } : undefined;
  }
  return fitted;
}
