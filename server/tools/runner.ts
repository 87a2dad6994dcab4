import { isDeepStrictEqual } from "node:util";
import { IcodeError, toProblem } from "../base/problem.ts";
import type { ToolCall } from "../models/conversation.ts";
import { decodeArguments, parseArguments, toSpec } from "./arguments.ts";
import { capResult } from "./cap.ts";
import type { CallLabel, ToolResult } from "./result.ts";
import type { Outcome, Plan, Tool, Workspace } from "./tool.ts";
import type { CallHooks, Toolbox } from "./toolbox.ts";

/** The one way in which any tool runs. */
export function createRunner(tools: readonly Tool[], workspace: Workspace): Toolbox {
  const { secrets } = workspace;
  const toolFor = (call: ToolCall): Tool | undefined => tools.find(({ name }) => name === call.name);

  /** The plan that may run, or the reason why none may. */
  async function clear(call: ToolCall, { signal, approve }: CallHooks): Promise<Plan | Outcome> {
    signal.throwIfAborted();
    const tool = toolFor(call);
    if (!tool) {
      const names = tools.map(({ name }) => name).join(", ");
      throw new IcodeError("unknown_tool", `There is no tool named "${call.name}". Use one of: ${names}.`);
    }
    const input = parseArguments(tool, call.arguments);
    const plan = await tool.plan(input, workspace, signal);
    if (plan.findings.length === 0) return plan;

    const concerns = plan.findings.map(({ kind, text }) => ({ kind, text: secrets.mask(text) }));
    const verdict = await approve({ concerns, subject: await plan.subject() });
    if (!verdict.approved) return { status: "declined", text: verdict.message };

    // A person may take minutes to answer, and approved what was true when they were asked.
    const fresh = await tool.plan(input, workspace, signal);
    const isNew = fresh.findings.some(({ text }) => !plan.findings.some((known) => known.text === text));
    if (isNew || !isDeepStrictEqual(fresh.basis, plan.basis)) {
      const message = "The target changed while this call waited for approval, so nothing was done. Look at it again.";
      throw new IcodeError("target_changed", message);
    }
    workspace.policy.remember(plan.findings);
    return fresh;
  }

  return {
    specs: tools.map(toSpec),
    label(call: ToolCall): CallLabel {
      const tool = toolFor(call);
      return { kind: tool?.kind ?? "unknown", target: tool ? secrets.mask(targetOf(tool, call)) : "" };
    },
    runsBeside(call: ToolCall): boolean {
      const kind = toolFor(call)?.kind;
      return kind === "filesystem.read" || kind === "search" || kind === "sub_agent";
    },
    async run(call: ToolCall, hooks: CallHooks): Promise<ToolResult> {
      const explain = (error: unknown): Outcome => failure(error, hooks.signal);
      let step = await clear(call, hooks).catch(explain);
      if (hooks.signal.aborted) step = explain(hooks.signal.reason);
      if ("run" in step) {
        hooks.onStart();
        const { writes, run } = step;
        step = await (writes ? hooks.track(writes, () => run(hooks)) : run(hooks)).catch(explain);
      }
      const { status = "ok", text, rest, view, images } = step;
      return { status, text: capResult(secrets.mask(text), rest), ...(view && { view }), ...(images && { images }) };
    },
    close: (): Promise<void> => workspace.processes.stopAll(),
  };
}

function failure(error: unknown, signal: AbortSignal): Outcome {
  if (signal.aborted) return { status: "interrupted", text: "The call was interrupted before it finished." };
  const { message, detail } = toProblem(error);
  return { status: "failed", text: detail ? `${message}\n${detail}` : message };
}

function targetOf(tool: Tool, call: ToolCall): string {
  try {
    const target: unknown = Reflect.get(Object(decodeArguments(call.arguments)), tool.labelledBy);
    return typeof target === "string" ? target : "";
  } catch {
    return "";
  }
}
