import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { attempt } from "./problem.ts";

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
  const boot = readProc("sys/kernel/random/boot_id").trim();
  return (pids ?? readdirSync("/proc").map(Number).filter(Number.isInteger)).flatMap((pid) => {
    const stat = readProc(`${pid}/stat`);
    const [state, parent, group, session, ...rest] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (!state || state === "Z") return [];
    return {
      pid,
      parent: Number(parent),
      group: Number(group),
      session: Number(session),
      started: `${boot} ${rest[15]}`,
    };
  });
}

function readProc(path: string): string {
  return attempt(() => readFileSync(`/proc/${path}`, "utf8")) ?? "";
}

function askPs(): Process[] {
  const options = { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" } } as const;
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
