import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { constants } from "node:os";
import { after, race, upon } from "../race.ts";
import type { Outcome, RunHooks, Workspace } from "../tool.ts";
import { MAX_BACKGROUND, stopCommand } from "./background.ts";
import { exitCodeOf, type Launch, launch } from "./launch.ts";
import { CommandOutput } from "./output.ts";
import { membersOf } from "./process-table.ts";
import { MARK_VARIABLE } from "./record.ts";

// How long output may keep coming after the shell has exited, if what it left running holds the pipe open.
const DRAIN_MS = 200;
// The same when nothing seems to be left, and the machine may only be slow.
const SLOW_DRAIN_MS = 2000;
const NO_ROOM = `${MAX_BACKGROUND} commands are in the background already, which is the limit`;

export interface Execution extends Launch {
  /** The command as the model wrote it. */
  written: string;
  timeoutSeconds: number;
}

/** The shell's exit code, or what came before it. */
type Ending = number | "timeout" | "moved" | "interrupted";

export async function execute(execution: Execution, workspace: Workspace, hooks: RunHooks): Promise<Outcome> {
  const { processes, secrets, inbox, session } = workspace;
  const { signal } = hooks;
  signal.throwIfAborted();
  const [mark, startedMs] = [randomUUID(), Date.now()];
  const { child, pid } = await launch({ ...execution, env: { ...execution.env, [MARK_VARIABLE]: mark } });
  const group = processes.add(pid, mark);

  const output = new CommandOutput(workspace, hooks.onOutput);
  const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
  for (const stream of streams) stream.setEncoding("utf8").on("data", (text: string) => output.push(text));
  const closed = once(child, "close").then(() => group.isAlive());
  const exited = exitCodeOf(child);
  const finish = async (): Promise<void> => {
    await settlesWithin(closed, DRAIN_MS);
    for (const stream of child.stdio) stream?.destroy();
    output.end();
  };

  const ending = await race<Ending>(
    signal,
    (end) => void exited.then(end),
    after(execution.timeoutSeconds * 1000),
    upon(session.user, "stop_waiting", () => (hasRoom(session) ? "moved" : undefined)),
  );
  if (typeof ending === "number" && !(await settlesWithin(closed, DRAIN_MS))) {
    const onlyPlumbing = membersOf(pid).every((member) => member.pid === pid || member.parent === pid);
    if (onlyPlumbing) await settlesWithin(closed, SLOW_DRAIN_MS);
  }
  const goesOn = group.isAlive();
  if (goesOn && !signal.aborted && !session.background.isFull) {
    session.background.adopt({
      ...{ command: secrets.mask(execution.written), startedMs, group, output, inbox },
      finish: () => finish().then(() => (typeof ending === "number" ? undefined : exited)),
    });
    const why = {
      timeout: `It had not finished after ${execution.timeoutSeconds} s, and goes on`,
      moved: "The user did not want to wait, and it goes on",
    }[String(ending)];
    const where = `in the background, as pid ${pid}. Its output goes to ${output.path}.`;
    const how = `You will be told when it ends. To stop it, run exactly: ${stopCommand(pid)}`;
    return outcome(output, ending, `${why ?? "What it started goes on"} ${where} ${how}`, pid);
  }
  await group.stop();
  await finish();
  if (ending === "interrupted" || (goesOn && signal.aborted))
    return outcome(output, "interrupted", "Interrupted, and stopped.");
  if (!goesOn) return outcome(output, await exited);
  if (typeof ending === "number") return outcome(output, ending, `What it left running was stopped: ${NO_ROOM}.`);
  // 124 is what timeout(1) gives.
  return outcome(output, 124, `Killed at its timeout of ${execution.timeoutSeconds} s: ${NO_ROOM}. Stop one first.`);
}

function outcome(output: CommandOutput, ending: Ending, remark?: string, backgroundPid?: number): Outcome {
  const { text, rest } = output.result;
  const lines = [...(text ? [text.replace(/\n$/, "")] : []), ...(remark ? [`[${remark}]`] : [])];
  if (ending === "interrupted") return { status: ending, text: lines.join("\n"), rest };
  const exitCode = typeof ending === "number" ? ending : undefined;
  // With pipefail, `git log | head` ends so, having done just what was meant.
  const cutShort = exitCode === 128 + constants.signals.SIGPIPE;
  if (cutShort) lines.push("[The code below only means that a later part of the pipeline stopped reading.]");
  if (exitCode !== undefined) lines.push(`[exit_code: ${exitCode}]`);
  return {
    status: !exitCode || cutShort ? "ok" : "failed",
    text: lines.join("\n"),
    rest,
    view: { kind: "command", exitCode, ...(backgroundPid && { backgroundPid }) },
  };
}

/** Whether a command may go to the background at the user's wish. If not, they are told why. */
function hasRoom({ background, emit }: Workspace["session"]): boolean {
  if (background.isFull)
    emit({ type: "warning", problem: { code: "background_full", message: `${NO_ROOM}. Stop one first.` } });
  return !background.isFull;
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
