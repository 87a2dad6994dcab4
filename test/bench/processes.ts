import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isIsolated } from "./isolate.ts";
import { sum } from "./stats.ts";

if (!isIsolated()) throw new Error("Processes are counted and ended only inside the benchmark's own namespaces.");

const TICKS_PER_SECOND = 100;

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return ""; // It exited meanwhile.
  }
}

/** The fields that follow the command's name, which may hold spaces. */
function stat(pid: number): string[] {
  return read(pid, "stat")
    .replace(/^.*\) /s, "")
    .split(" ");
}

function listPids(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

/** The namespace's init, this process and its TypeScript loader. */
const own = listPids();

/** Everything that a measurement has started, detached daemons included. */
export function startedPids(): number[] {
  return listPids().filter((pid) => !own.includes(pid) && !["", "Z"].includes(stat(pid)[0] ?? ""));
}

export function rssMiB(pids = startedPids()): number {
  return sum(pids.map((pid) => Number(/^VmRSS:\s+(\d+)/m.exec(read(pid, "status"))?.[1] ?? 0))) / 1024;
}

/** A counter that only grows: the CPU time of live and exited processes, without the benchmark's own. */
export function cpuSeconds(): number {
  // Four fields: the process's user and system time, then those of the children that it has reaped.
  const ticks = listPids().flatMap((pid) => stat(pid).slice(own.includes(pid) ? 13 : 11, 15));
  return sum(ticks.map(Number)) / TICKS_PER_SECOND;
}

export async function stopStarted(): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL", "SIGKILL"]) {
    for (const pid of startedPids()) {
      try {
        process.kill(pid, signal);
      } catch {
        // It exited meanwhile.
      }
    }
    for (let i = 0; i < 40 && startedPids().length > 0; i++) await sleep(25);
  }
}
