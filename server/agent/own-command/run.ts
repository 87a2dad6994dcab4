import { existsSync } from "node:fs";
import * as z from "zod";
import { IcodeError } from "../../base/problem.ts";
import { chooseShell, MAX_COMMAND_BYTES } from "../../tools/shell/choose.ts";
import { execute } from "../../tools/shell/execute.ts";
import { defineTool, harmless, type Tool } from "../../tools/tool.ts";
import { workdirGone } from "../refusals.ts";
import type { Session } from "../session.ts";
import { OWN_CALL_ID } from "./protocol.ts";

// The user is there to interrupt it, or to move it to the background.
const DAY_SECONDS = 24 * 60 * 60;

/** No policy judges it, but its output is capped and masked like that of any tool. No model is offered it. */
function toolFor(command: string): Tool {
  return defineTool({
    name: OWN_CALL_ID,
    kind: "shell",
    description: "",
    input: z.object({}),
    labelledBy: () => command,
    plan(_, workspace) {
      const { env, secrets, cwd: workdir } = workspace;
      const launch = { shell: chooseShell(env), command, workdir, env: secrets.strip(env) };
      const execution = { ...launch, written: command, timeoutSeconds: DAY_SECONDS };
      return harmless("", (hooks) => execute(execution, workspace, hooks));
    },
  });
}

/** Throws if it cannot start. What it changes is the user's own doing, so a rollback does not undo it unasked. */
export function runOwnCommand(session: Session, command: string, from: string | undefined): void {
  const { scope, tasks } = session;
  const { journal, emit, kit, options } = scope;
  session.requireIdle("run your command");
  if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    throw new IcodeError(
      "too_large",
      `The command is over the limit of ${MAX_COMMAND_BYTES} bytes. Save it as a script and run that.`,
    );
  }
  if (!existsSync(kit.cwd)) throw workdirGone(kit.cwd);
  journal.commit({ type: "command", command: options.secrets.mask(command), from });
  session.announce();
  session.work({ kind: "tools" }, async (signal) => {
    const startedMs = Date.now();
    const call = { id: OWN_CALL_ID, name: OWN_CALL_ID, arguments: "{}" };
    const result = await tasks.toolbox(scope, [toolFor(command)]).run(call, {
      ...{ signal, callId: call.id, siblings: [call] },
      approve: async () => ({ approved: true }),
      track: (_, act) => act(),
      onStart: () => {},
      onOutput: (text) => emit({ type: "tool_output", callId: call.id, text }),
    });
    journal.record({ type: "command_result", result, durationMs: Date.now() - startedMs });
  });
}
