import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { Readable } from "node:stream";
import type { Env } from "../../base/home.ts";
import { errorText, IcodeError } from "../../base/problem.ts";
import type { Outcome, Plan, Workspace } from "../tool.ts";
import type { Shell } from "./choose.ts";
import { CommandOutput } from "./output.ts";

// How long output may keep coming after the shell has exited, if what it left running holds the pipe open.
const DRAIN_MS = 200;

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

export interface Execution {
  shell: Shell;
  command: string;
  workdir: string;
  env: Env;
  timeoutSeconds: number;
}

export async function execute(
  execution: Execution,
  workspace: Workspace,
  { signal, onOutput }: Parameters<Plan["run"]>[0],
): Promise<Outcome> {
  const { processes, outputDir, secrets } = workspace;
  signal.throwIfAborted();
  const { child, pid } = await start(execution);
  processes.add(pid);

  const output = new CommandOutput(outputDir, secrets, onOutput);
  const collect = (text: string): void => output.push(text);
  const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
  for (const stream of streams) stream.setEncoding("utf8").on("data", collect);
  const closed = once(child, "close");

  const ending = await firstEnding(child, signal, execution.timeoutSeconds * 1000);
  if (typeof ending !== "number") await processes.stop(pid);
  const drained = await settlesWithin(closed, DRAIN_MS);
  // What is left running may go on writing. It is read and dropped, and does not keep icode from exiting.
  for (const stream of streams) stream.off("data", collect).resume();
  for (const handle of [child, ...child.stdio]) if (handle && "unref" in handle) (handle as { unref(): void }).unref();
  processes.forgetEmpty();
  void closed.then(() => processes.forgetEmpty());

  const { text, rest } = output.end();
  const lines = text ? [text.replace(/\n$/, "")] : [];
  if (ending === "interrupted")
    return { status: ending, text: [...lines, "[Interrupted, and stopped.]"].join("\n"), rest };
  if (ending === "timeout") {
    lines.push(`[Killed at its timeout of ${execution.timeoutSeconds} s. Raise timeout if it needs longer.]`);
  } else if (!drained) {
    lines.push(`[Still running in process group ${pid} until the session ends. Its further output is not shown.]`);
  }
  // With pipefail, `git log | head` ends so, having done just what was meant.
  const cutShort = ending === 128 + constants.signals.SIGPIPE;
  if (cutShort) lines.push("[The code below only means that a later part of the pipeline stopped reading.]");
  // 124 is what timeout(1) gives.
  const exitCode = ending === "timeout" ? 124 : ending;
  lines.push(`[exit_code: ${exitCode}]`);
  return {
    status: exitCode === 0 || cutShort ? "ok" : "failed",
    text: lines.join("\n"),
    rest,
    view: { kind: "command", exitCode },
  };
}

async function start({ shell, command, workdir, env }: Execution): Promise<{ child: ChildProcess; pid: number }> {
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

/** The shell's exit code, unless something else comes first. */
function firstEnding(
  child: ChildProcess,
  signal: AbortSignal,
  timeoutMs: number,
): Promise<number | "timeout" | "interrupted"> {
  return new Promise((resolve) => {
    const end = (ending: number | "timeout" | "interrupted"): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", interrupt);
      resolve(ending);
    };
    const interrupt = (): void => end("interrupted");
    const timer = setTimeout(end, timeoutMs, "timeout");
    signal.addEventListener("abort", interrupt);
    if (signal.aborted) interrupt();

    const exited = once(child, "exit").then(
      () => child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"],
    );
    const report = child.stdio[3];
    if (!(report instanceof Readable)) return void exited.then(end);
    report.once("data", (code: Buffer) => end(Number(code.toString())));
    // Killed before it could report.
    report.once("end", () => void exited.then(end));
  });
}

function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    // Timers fire before pending input is read, which after a busy spell would cut off output that is already there.
    const timer = setTimeout(() => setImmediate(resolve, false), ms);
    void promise.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
