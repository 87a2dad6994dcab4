import * as z from "zod";
import type { Env } from "../base/home.ts";
import { IcodeError } from "../base/problem.ts";
import { systemString, wholeNumber } from "./arguments.ts";
import { inspect } from "./files/inspect.ts";
import { notFound } from "./files/not-found.ts";
import { locate } from "./files/target.ts";
import { described } from "./phrases.ts";
import { MAX_COMMAND_BYTES, type Shell } from "./shell/choose.ts";
import { defineTool, type Outcome, type Plan, type Tool, type Workspace } from "./tool.ts";

const MAX_TIMEOUT_SECONDS = 24 * 60 * 60;

export function shellTool(shell: Shell, env: Env): Tool {
  return defineTool({
    name: shell.name,
    kind: "shell",
    description: described(
      `Run a ${shell.name} command and get its output and exit code.`,
      "Each call is a new shell with no stdin or " +
        "terminal. Long output is cut and saved to a file. End a server with & to leave it running. " +
        "Use the other tools to read, search and edit files.",
    ),
    input: z.strictObject({
      command: systemString,
      reason: z.string().optional().describe("A few words for the user, if they are asked to approve"),
      timeout: wholeNumber(1).default(120).describe("Seconds until it moves to the background"),
      workdir: systemString.optional(),
    }),
    labelledBy: "command",
    async plan({ command, reason, timeout, workdir: folder = "." }, workspace, signal): Promise<Plan> {
      const { cwd, policy, secrets } = workspace;
      if (!command.trim()) throw new IcodeError("empty_command", "command is empty. Give the command to run.");
      const pid = Number(/^\s*kill -- -(\d+)\s*$/.exec(command)?.[1]);
      if (workspace.processes.find(pid)) return planStop(command, pid, workspace);
      if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
        const advice = "Put long text in a file with write_file.";
        throw new IcodeError("too_large", `The command is over the limit of ${MAX_COMMAND_BYTES} bytes. ${advice}`);
      }
      const workdir = locate(folder, workspace).real;
      const stats = inspect(workdir, cwd);
      if (!stats) throw notFound(workdir, cwd);
      if (!stats.isDirectory())
        throw new IcodeError("not_a_directory", `${folder} is a file. Give a folder as workdir.`);

      const { judgeCommand } = await import("./policy/command/judge.ts");
      const context = { cwd, workdir, env: secrets.strip(env), dialect: shell.dialect, policy, signal };
      const { findings, ...judged } = await judgeCommand(command, context);
      return {
        findings,
        subject: () => ({
          kind: "command",
          command: secrets.mask(command),
          workdir,
          reason: reason && secrets.mask(reason),
        }),
        basis: workdir,
        writes: findings.some(({ kind }) => kind === "command") ? "anything" : undefined,
        async run(hooks): Promise<Outcome> {
          const { execute } = await import("./shell/execute.ts");
          const timeoutSeconds = Math.min(timeout, MAX_TIMEOUT_SECONDS);
          return execute({ ...judged, shell, workdir, timeoutSeconds, written: command }, workspace, hooks);
        },
      };
    },
  });
}

/** An agent may always stop its own background command, whatever else it may not run. No shell takes part. */
function planStop(command: string, pid: number, { cwd, session }: Workspace): Plan {
  return {
    findings: [],
    subject: () => ({ kind: "command", command, workdir: cwd }),
    basis: pid,
    async run(): Promise<Outcome> {
      await session.background.stop(pid);
      return { text: "Stopped.\n[exit_code: 0]", view: { kind: "command", exitCode: 0 } };
    },
  };
}
