import { existsSync, readdirSync, readFileSync } from "node:fs";
import { attempt } from "./problem.ts";
import { procStat } from "./proc-stat.ts";

/** A process, told apart from any later one with its number. */
export interface ProcessId {
  pid: number;
  started: string;
}

export interface Process extends ProcessId {
  parent: number;
  group: number;
  session?: number;
}

export function identifyProcess(pid: number): ProcessId | undefined {
  const [found] = readProcesses([pid]);
  return found && { pid, started: found.started };
}

/** The living among `pids`, or all of them. */
export function readProcesses(pids?: number[]): Process[] {
  if (!existsSync("/proc/self/stat")) return askPs().filter(({ pid }) => !pids || pids.includes(pid));
  const boot = attempt(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim()) ?? "";
  return (pids ?? readdirSync("/proc").map(Number).filter(Number.isInteger)).flatMap((pid) => {
    const stat = procStat(pid);
    return stat ? { ...stat, pid, started: `${boot} ${stat.started}` } : [];
  });
}

function askPs(): Process[] {
  const options = { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" } } as const;
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  const table = execFileSync("/bin/ps", ["-A", "-o", "pid=,ppid=,pgid=,state=,lstart="], options);
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.*\S)/gm)].map(
    ([, pid, parent, group, started = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      started,
    }),
  );
}
