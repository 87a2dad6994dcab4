import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { waitAtMost } from "../../base/abort.ts";
import { after, race } from "../../tools/race.ts";
import { exitCodeOf, launch } from "../../tools/shell/launch.ts";
import { CommandOutput } from "../../tools/shell/output.ts";
import { MARK_VARIABLE } from "../../tools/shell/record.ts";
import type { Outcome, RunHooks, Workspace } from "../../tools/tool.ts";
import { scriptArgv, withoutShell } from "../runtimes.ts";

// For the last of the output, should a process that has left the group hold the pipe open.
const DRAIN_MS = 1000;

export interface Script {
  path: string;
  args: string[];
  /** The skill's. */
  folder: string;
  timeoutSeconds: number;
}

/** Runs as a command does, but with no shell to read its arguments, and nothing that it starts outlives it. */
export async function runScript(script: Script, workspace: Workspace, hooks: RunHooks): Promise<Outcome> {
  const { cwd, env, secrets, processes } = workspace;
  const { signal } = hooks;
  const mark = randomUUID();
  signal.throwIfAborted();
  const { child, pid } = await launch({
    ...withoutShell(scriptArgv(script.path, script.args)),
    workdir: cwd,
    // Python's caches would change a project's skill, which then needs trusting again.
    env: { ...secrets.strip(env), PYTHONDONTWRITEBYTECODE: "1", ICODE_SKILL_DIR: script.folder, [MARK_VARIABLE]: mark },
  });
  const group = processes.add(pid, mark);
  const output = new CommandOutput(workspace, hooks.onOutput);
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding("utf8").on("data", (text) => output.push(text));
  const [closed, exited] = [once(child, "close"), exitCodeOf(child)];

  const ending = await race<number | "timeout">(
    signal,
    (end) => void exited.then(end),
    after(script.timeoutSeconds * 1000),
  );
  await group.stop();
  await waitAtMost(DRAIN_MS, closed);
  for (const stream of child.stdio) stream?.destroy();
  output.end();

  const { text, rest } = output.result;
  const closedBy = (last: string): string => [text.replace(/\n$/, ""), last].filter(Boolean).join("\n");
  if (ending === "interrupted") return { status: ending, text: closedBy("[Interrupted, and stopped.]"), rest };
  const late = `[Stopped after ${script.timeoutSeconds} s, which is this agent's skills.script_timeout.]\n`;
  // 124 is what timeout(1) gives.
  const exitCode = ending === "timeout" ? 124 : ending;
  return {
    status: exitCode ? "failed" : "ok",
    text: closedBy(`${ending === "timeout" ? late : ""}[exit_code: ${exitCode}]`),
    rest,
    view: { kind: "command", exitCode },
  };
}
