import type { Stats } from "node:fs";
import type { Outcome, Plan, RunHooks, Workspace } from "../tool.ts";
import { inspectFile, refuseOver } from "./inspect.ts";
import { notFound } from "./not-found.ts";
import { locate, shortPath } from "./target.ts";

export interface FileToRead {
  /** Resolved. */
  path: string;
  name: string;
  stats: Stats;
}

/** All that the tools which read one file have in common. */
export function planRead(
  path: string,
  workspace: Workspace,
  maxMib: number,
  read: (file: FileToRead, hooks: RunHooks) => Promise<Outcome>,
): Plan {
  const { cwd, policy } = workspace;
  const target = locate(path, workspace);
  const { real } = target;
  const stats = inspectFile(real, cwd);
  if (!stats) throw notFound(real, cwd);
  const name = shortPath(real, cwd);
  refuseOver(maxMib, name, stats);
  return {
    findings: policy.read(target),
    subject: () => ({ kind: "read", path: real }),
    basis: real,
    run: (hooks) => read({ path: real, name, stats }, hooks),
  };
}
