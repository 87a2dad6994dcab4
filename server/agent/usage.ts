import type { Usage } from "../models/conversation.ts";
import type { Entry } from "../sessions/entries.ts";

export function addUsage(total: Usage, more: Usage | undefined): void {
  for (const key of ["input", "output", "cached"] as const) total[key] += more?.[key] ?? 0;
}

/** The tokens that an entry accounts for. */
export function usageIn(entry: Entry): Usage | undefined {
  if (entry.type === "reply") return entry.reply.usage;
  if (entry.type === "usage") return entry.usage;
  return entry.type === "tool_result" && entry.result.view?.kind === "agent" ? entry.result.view.usage : undefined;
}
