import { readFileSync } from "node:fs";
import { attempt } from "./problem.ts";

export interface ProcStat {
  parent: number;
  group: number;
  session: number;
  /** In clock ticks since boot. */
  started: string;
}

/** Undefined for a dead process, and on systems without `/proc`. */
export function procStat(pid: number): ProcStat | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "";
  const [state, parent, group, session, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (!state || state === "Z") return undefined;
  return { parent: Number(parent), group: Number(group), session: Number(session), started: rest[15] ?? "" };
}
