import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { attempt } from "../files/target.ts";

export interface Member {
  pid: number;
  parent: number;
}

const hasProc = process.platform === "linux";

/** Whether anyone was there to receive it. Windows has no groups, so there only the shell itself is reached. */
export function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  return attempt(() => process.kill(process.platform === "win32" ? leader : -leader, signal)) ?? false;
}

/** The live processes of a group. One that has ended stays in it until it is reaped, which in a container may be never. */
export function membersOf(group: number): Member[] {
  if (!signalGroup(group, 0)) return [];
  if (process.platform === "win32") return [{ pid: group, parent: process.pid }];
  if (hasProc) return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && inProc(Number(name), group)) || []);
  const rows = ps("-A", "-o", "pid=", "-o", "state=", "-o", "ppid=", "-o", "pgid=").split("\n");
  return rows.flatMap((row) => {
    const [pid, ...fields] = row.trim().split(/\s+/);
    return member(Number(pid), fields, group) ?? [];
  });
}

/** Far cheaper than listing the members. */
export function isMember(pid: number, group: number): boolean {
  return hasProc ? inProc(pid, group) !== undefined : signalGroup(group, 0);
}

/** The environment that a process started with, as one text. */
export function environmentOf(pid: number): string {
  if (!hasProc) return ps("-E", "-ww", "-o", "command=", "-p", String(pid));
  return attempt(() => readFileSync(`/proc/${pid}/environ`, "latin1")) ?? "";
}

function inProc(pid: number, group: number): Member | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1")) ?? "";
  // The program's name comes before these, and may hold anything.
  return member(pid, stat.slice(stat.lastIndexOf(")") + 2).split(" "), group);
}

function member(pid: number, [state, parent, itsGroup]: string[], group: number): Member | undefined {
  return Number(itsGroup) === group && !state?.startsWith("Z") ? { pid, parent: Number(parent) } : undefined;
}

function ps(...args: string[]): string {
  return spawnSync("/bin/ps", args, { encoding: "latin1" }).stdout ?? "";
}
