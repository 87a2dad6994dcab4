import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import type { Env } from "../../base/home.ts";
import type { Secrets } from "../../base/secrets.ts";
import { signalGroup } from "./process-table.ts";
import { guard } from "./warden.ts";

export interface Surroundings {
  cwd: string;
  env: Env;
  secrets: Secrets;
}

export interface NodeChild {
  child: ChildProcess;
  /** Ends it and all that it started. Call it once. */
  kill(): void;
}

/** A Node for the user's code, with none of our secrets. The warden ends its process group even if icode is killed. */
export function startNode(file: string, { cwd, env, secrets }: Surroundings, stdio: StdioOptions): NodeChild {
  const child = spawn(process.execPath, [file], {
    cwd,
    env: { ...secrets.strip(env), PWD: cwd },
    stdio,
    detached: true,
  });
  const { pid } = child;
  if (pid) guard(pid, true);
  const kill = (): void => {
    if (!pid) return;
    signalGroup(pid, "SIGKILL");
    guard(pid, false);
  };
  return { child, kill };
}
