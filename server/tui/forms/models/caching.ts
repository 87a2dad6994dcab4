import { parseJson } from "../../../base/json.ts";
import type { FormData } from "../../../config/form-data.ts";
import type { ModelProfile } from "../../../config/profile.ts";

/** Claude at an address where icode does not ask for caching by itself. */
function isClaudeElsewhere({ provider, modelId, quirks }: ModelProfile): boolean {
  return provider === "anthropic" && /claude/i.test(modelId) && !quirks.cacheControl;
}

/** Whether this is the save that leaves a profile paying in full for every prompt. */
export function needsReminder(before: ModelProfile | undefined, after: ModelProfile): boolean {
  if (before && isClaudeElsewhere(before)) return false;
  return isClaudeElsewhere(after) && !("cache_control" in after.chatOptions.body);
}

export function addCaching(data: FormData): void {
  const rows = (data.chat_options ?? []) as { name?: string; value?: string }[];
  const row = rows.find(({ name }) => name?.trim() === "extra_body") ?? { name: "extra_body" };
  row.value = JSON.stringify({ ...Object(parseJson(row.value ?? "")), cache_control: { type: "ephemeral" } });
  data.chat_options = [...new Set([...rows, row])];
}
