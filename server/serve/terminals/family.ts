import { setTimeout as sleep } from "node:timers/promises";
import { type Process, type ProcessId, readProcesses } from "../../base/processes.ts";

// Time to save the session and end its own children before it is killed.
export const GRACE_MS = 3000;
const POLL_MS = 20;

/**
 * Ends a pty's program, all else in its session and their descendants. A shell puts each job in a process group of
 * its own, so signalling one group would miss them. `warn` says who is asked to leave before the rest are killed.
 */
export async function endFamily(leader: ProcessId, warn: "leader" | "all"): Promise<void> {
  const family = withRelatives([leader]);
  if (warn === "all") signal(family, "SIGHUP");
  else signal(stillRunning([leader]), "SIGTERM");
  const deadlineMs = performance.now() + GRACE_MS;
  const warned = warn === "all" ? family : [leader];
  while (stillRunning(warned).length > 0 && performance.now() < deadlineMs) await sleep(POLL_MS);
  signal(withRelatives(stillRunning(family)), "SIGKILL");
}

function stillRunning(known: ProcessId[]): Process[] {
  const starts = new Map(known.map(({ pid, started }) => [pid, started]));
  return readProcesses([...starts.keys()]).filter(({ pid, started }) => starts.get(pid) === started);
}

function withRelatives(roots: ProcessId[]): Process[] {
  const found = new Map(stillRunning(roots).map((root) => [root.pid, root]));
  const all = found.size > 0 ? readProcesses() : [];
  // A Map's iterator also visits what is added meanwhile.
  for (const pid of found.keys()) {
    for (const other of all) if (other.parent === pid || other.session === pid) found.set(other.pid, other);
  }
  return [...found.values()];
}

function signal(processes: ProcessId[], name: NodeJS.Signals): void {
  for (const { pid } of processes) {
    try {
      process.kill(pid, name);
    } catch {
      // It has just ended, or runs as another user.
    }
  }
}
