import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

// Time to save the session and end its own children before it is killed.
const GRACE_MS = 3000;
const POLL_MS = 20;

/** A process, told apart from any later one with its number. */
export interface ProcessId {
  pid: number;
  started: string;
}

interface Process extends ProcessId {
  parent: number;
  session?: number;
}

export function identifyProcess(pid: number): ProcessId | undefined {
  const [found] = readProcesses([pid]);
  return found && { pid, started: found.started };
}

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

/** The living among `pids`, or all of them. */
function readProcesses(pids?: number[]): Process[] {
  if (!existsSync("/proc/self/stat")) return askPs().filter(({ pid }) => !pids || pids.includes(pid));
  const boot = readProc("sys/kernel/random/boot_id").trim();
  return (pids ?? readdirSync("/proc").map(Number).filter(Number.isInteger)).flatMap((pid) => {
    const stat = readProc(`${pid}/stat`);
    const [state, parent, , session, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state || state === "Z") return [];
    return { pid, parent: Number(parent), session: Number(session), started: `${boot} ${rest[15]}` };
  });
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

function askPs(): Process[] {
  const options = { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" } } as const;
  const table = execFileSync("/bin/ps", ["-A", "-o", "pid=,ppid=,state=,lstart="], options);
  return [...table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*\S)/gm)].map(([, pid, parent, started = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started,
  }));
}
