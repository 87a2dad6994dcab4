import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "./problem.ts";

const LOCK_NAME = /^lock\.(\d+)\.(\d*)$/;

/**
 * Makes this process the folder's one user and gives the way to let go, or gives the id of the process that has it.
 *
 * Each contender leaves an empty file named for its process and then looks for others, so two can never both win,
 * and the claim of a dead process is cleared by whoever finds it.
 */
export function claimFolder(folder: string): { release(): void } | { holder: number } {
  const mine = `lock.${process.pid}.${startTime(process.pid) ?? ""}`;
  const remove = (name: string): void => rmSync(join(folder, name), { force: true });
  writeFileSync(join(folder, mine), "", { mode: 0o600 });
  for (const name of readdirSync(folder)) {
    const [, pid, started] = LOCK_NAME.exec(name) ?? [];
    if (!pid || name === mine) continue;
    if (isRunning(Number(pid), started)) {
      remove(mine);
      return { holder: Number(pid) };
    }
    remove(name);
  }
  return { release: (): void => remove(mine) };
}

function isRunning(pid: number, started: string | undefined): boolean {
  // Process ids are reused, so the start time must match where the system tells it.
  if (started) return startTime(pid) === started;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** In clock ticks since boot. Undefined for a dead process, and on systems without `/proc`. */
function startTime(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}
