import type { Socket } from "node:net";
import { signalGroup } from "./process-table.ts";

/** Each line that it reads is the whole list. Its input ends when icode does, however that happens. */
const SCRIPT = `
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done`;

const groups = new Set<number>();
let warden: Socket | undefined;

function killAll(): void {
  for (const pid of groups) signalGroup(pid, "SIGKILL");
}

/** Sees to it that a process group does not outlive icode, even one that is killed and can run no handler. */
export function guard(pid: number, alive: boolean): void {
  if (alive) groups.add(pid);
  else groups.delete(pid);
  process.off("exit", killAll);
  if (groups.size > 0) process.on("exit", killAll);
  if (process.platform === "win32") return;
  warden ??= start();
  warden?.write(`${[...groups].join(" ")}\n`);
}

function start(): Socket | undefined {
  const env = { PATH: process.env.PATH };
  const child = process.getBuiltinModule("node:child_process").spawn("/bin/sh", ["-c", SCRIPT], {
    cwd: "/",
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const forget = (): void => {
    warden = undefined;
  };
  child.on("error", forget).on("exit", forget).unref();
  return (child.stdin as Socket | null)?.on("error", () => {}).unref();
}
