import { spawn } from "node:child_process";
import type { Env } from "../../base/home.ts";
import { GRACE_MS } from "./family.ts";
import { type Program, withoutPtys } from "./program.ts";

// Nothing is ever written to its input, which ends when the server does.
const SCRIPT = `read -r _; pkill -HUP -s "$1" && sleep ${GRACE_MS / 1000} && pkill -KILL -s "$1"`;

/**
 * Ends a shell's session if the server is killed. The shell is hung up on anyway, but not every shell passes that on,
 * and not every job minds it. Where there is no `pkill`, the hang-up is all there is.
 */
export function endJobsWithServer({ process: shell, ended }: Program, { PATH }: Env): void {
  if (!shell) return;
  const watchdog = spawn("/bin/sh", ["-c", SCRIPT, "icode-watchdog", String(shell.pid)], {
    stdio: ["pipe", ...withoutPtys().slice(1)],
    env: { PATH: PATH ?? "/usr/bin:/bin" },
    cwd: "/",
    detached: true,
  });
  watchdog.on("error", () => {}).unref();
  void ended.then(() => watchdog.kill("SIGKILL"));
}
