import type { Usage } from "../models/conversation.ts";

export function addUsage(total: Usage, more: Usage | undefined): void {
  for (const key of ["input", "output", "cached"] as const) total[key] += more?.[key] ?? 0;
}
