import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { Readable } from "node:stream";
import type { Env } from "../../base/home.ts";
import { errorText, IcodeError } from "../../base/problem.ts";
import type { Shell } from "./choose.ts";

/** Nobody is there to answer a prompt, close an editor or turn a page. */
const UNATTENDED: Env = {
  TERM: "dumb",
  NO_COLOR: "1",
  PAGER: "cat",
  GIT_PAGER: "cat",
  MANPAGER: "cat",
  EDITOR: "false",
  VISUAL: "false",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  SSH_ASKPASS_REQUIRE: "never",
  PYTHONUNBUFFERED: "1",
};

/**
 * Node's pipes are sockets, on which `> /dev/stderr` fails, so `cat` lends the command a real one. Both streams share
 * it and so keep their order. The exit code comes back on descriptor 3. The traps let last words through after a TERM.
 */
const PLUMBING = `trap : TERM; { trap : TERM; "$@" 2>&1 3>&-; echo $? >&3; } | { trap '' TERM; exec /bin/cat 3>&-; }`;

export interface Launch {
  shell: Shell;
  command: string;
  workdir: string;
  env: Env;
}

export async function launch({ shell, command, workdir, env }: Launch): Promise<{ child: ChildProcess; pid: number }> {
  const options = { cwd: workdir, env: { ...env, ...UNATTENDED, PWD: workdir } };
  try {
    const child =
      process.platform === "win32"
        ? spawn(shell.path, [...shell.args, shell.name === "cmd" ? `"${command}"` : command], {
            ...options,
            stdio: ["ignore", "pipe", "pipe"],
            windowsHide: true,
            windowsVerbatimArguments: shell.name === "cmd",
          })
        : // Detached, it leads a process group of its own and has no controlling terminal.
          spawn("/bin/sh", ["-c", PLUMBING, "sh", shell.path, ...shell.args, command], {
            ...options,
            stdio: ["ignore", "pipe", "ignore", "pipe"],
            detached: true,
          });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    return { child, pid: child.pid };
  } catch (error) {
    throw new IcodeError(
      "spawn_failed",
      `Could not start ${shell.name} in ${workdir}. Check that both exist.`,
      errorText(error),
    );
  }
}

/** The shell's own, which may come long before the processes that it started have ended. */
export function exitCodeOf(child: ChildProcess): Promise<number> {
  const exited = once(child, "exit").then(
    () => child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"],
  );
  const report = child.stdio[3];
  if (!(report instanceof Readable)) return exited;
  return new Promise((resolve) => {
    report.once("data", (code: Buffer) => resolve(Number(code.toString())));
    // Killed before it could report.
    report.once("close", () => resolve(exited));
  });
}
