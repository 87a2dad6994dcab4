import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "./problem.ts";
import { procStat } from "./proc-stat.ts";

// The gap is random so that two contenders fall out of step.
const WAIT = { tries: 200, mostGapMs: 50 };
const LOCK_NAME = /^lock\.(\d+)\.(\d*)$/;

/**
 * Makes this process the folder's one user and gives the way to let go, or gives the id of the process that has it.
 *
 * Each contender leaves an empty file named for its process and then looks for others, so two can never both win,
 * and the claim of a dead process is cleared by whoever finds it.
 */
export function claimFolder(folder: string): { release(): void } | { holder: number } {
  const mine = `lock.${process.pid}.${procStat(process.pid)?.started ?? ""}`;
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

/** Does a short piece of work as the folder's one user, after a wait for any other. Throws `busy` if that is too long. */
export async function withFolder<Result>(
  folder: string,
  work: () => Result,
  busy: (holder: number) => Error,
): Promise<Result> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  let claim = claimFolder(folder);
  for (let tries = 1; "holder" in claim; tries++) {
    if (tries === WAIT.tries) throw busy(claim.holder);
    await sleep(Math.random() * WAIT.mostGapMs);
    claim = claimFolder(folder);
  }
  try {
    return work();
  } finally {
    claim.release();
  }
}

function isRunning(pid: number, started: string | undefined): boolean {
  // Process ids are reused, so the start time must match where the system tells it.
  if (started) return procStat(pid)?.started === started;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}
