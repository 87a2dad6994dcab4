import { readFileSync } from "node:fs";
import { attempt } from "../../base/problem.ts";
import { type Process, readProcesses } from "../../base/processes.ts";

const hasProc = process.platform === "linux";

/** Whether anyone was there to receive it. Windows has no groups, so there only the shell itself is reached. */
export function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  return attempt(() => process.kill(process.platform === "win32" ? leader : -leader, signal)) ?? false;
}

/** The live processes of a group. One that has ended stays in it until it is reaped, which in a container may be never. */
export function membersOf(group: number): Pick<Process, "pid" | "parent">[] {
  if (!signalGroup(group, 0)) return [];
  if (process.platform === "win32") return [{ pid: group, parent: process.pid }];
  return readProcesses().filter((each) => each.group === group);
}

/** Far cheaper than listing the members. */
export function isMember(pid: number, group: number): boolean {
  return hasProc ? readProcesses([pid])[0]?.group === group : signalGroup(group, 0);
}

/** The environment that a process started with, as one text. */
export function environmentOf(pid: number): string {
  if (hasProc) return attempt(() => readFileSync(`/proc/${pid}/environ`, "latin1")) ?? "";
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  return spawnSync("/bin/ps", ["-E", "-ww", "-o", "command=", "-p", `${pid}`], { encoding: "latin1" }).stdout ?? "";
}
