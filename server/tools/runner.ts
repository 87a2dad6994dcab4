import { isDeepStrictEqual } from "node:util";
import { HUGE_CHARS, letKeysIn } from "../base/paced.ts";
import { IcodeError, toProblem } from "../base/problem.ts";
import type { ToolCall } from "../models/conversation.ts";
import { decodeArguments, parseArguments, toSpec } from "./arguments.ts";
import { applyLevel } from "./policy/levels.ts";
import type { ConcernText } from "./policy/phrases.ts";
import type { CallLabel, ToolResult } from "./result.ts";
import type { Outcome, Plan, Tool, Workspace } from "./tool.ts";
import type { CallHooks, Toolbox } from "./toolbox.ts";

const RUN_BESIDE = /^(filesystem\.read|search|doc_converter|web_search|web_fetch|sub_agent)$/;

/** The one way in which any tool runs. */
export function createRunner(tools: readonly Tool[], workspace: Workspace): Toolbox {
  const { secrets } = workspace;
  const toolFor = (call: ToolCall): Tool | undefined => tools.find(({ name }) => name === call.name);

  /** The plan that may run, or the reason why none may. `onEdit` hears of a command that the user has changed. */
  async function clear(
    call: ToolCall,
    { signal, approve }: CallHooks,
    onEdit: (command: string) => void,
  ): Promise<Plan | Outcome> {
    if (call.arguments.length > HUGE_CHARS) await letKeysIn();
    signal.throwIfAborted();
    const tool = toolFor(call);
    if (!tool) {
      const names = tools.map(({ name }) => name).join(", ");
      throw new IcodeError("unknown_tool", `There is no tool named "${call.name}". Use one of: ${names}.`);
    }
    const input = parseArguments(tool, call.arguments);
    const plan = await tool.plan(input, workspace, signal);
    const left = applyLevel(tool, plan.findings, workspace.agent.approval);
    if (left.length === 0) return plan;

    const concerns = left.map(({ text, links, ...concern }) => ({
      ...concern,
      text: secrets.mask(text) as ConcernText,
    }));
    const verdict = await approve({ concerns, subject: await plan.subject() });
    if (!verdict.approved) return { status: "declined", text: verdict.message };
    if (verdict.edited !== undefined) {
      onEdit(secrets.mask(verdict.edited));
      const revised = parseArguments(tool, JSON.stringify({ ...Object(input), command: verdict.edited }));
      const theirs = await tool.plan(revised, workspace, signal);
      if (!isDeepStrictEqual(theirs.basis, plan.basis)) throw targetChanged();
      return theirs;
    }
    // A person approved what was true when they were asked. The answer and the snapshot can each take a while.
    const run: Plan["run"] = async (hooks): Promise<Outcome> => {
      const fresh = await tool.plan(input, workspace, signal);
      const isNew = fresh.findings.some((finding) => !plan.findings.some((known) => isDeepStrictEqual(known, finding)));
      if (isNew || !isDeepStrictEqual(fresh.basis, plan.basis)) throw targetChanged();
      signal.throwIfAborted();
      return fresh.run(hooks);
    };
    return { ...plan, run };
  }

  return {
    specs: tools.map(toSpec),
    label(call: ToolCall): CallLabel {
      const tool = toolFor(call);
      return { kind: tool?.kind ?? "unknown", target: tool ? secrets.mask(targetOf(tool, call)) : "" };
    },
    runsBeside(call: ToolCall): boolean {
      return RUN_BESIDE.test(toolFor(call)?.kind ?? "");
    },
    async run(call: ToolCall, hooks: CallHooks): Promise<ToolResult> {
      const explain = (error: unknown): Outcome => {
        const outcome = failure(error, hooks.signal);
        if (outcome.status === "failed") hooks.onError?.(secrets.mask(outcome.text));
        return outcome;
      };
      let edited: string | undefined;
      let step = await clear(call, hooks, (command) => {
        edited = command;
      }).catch(explain);
      const note = edited === undefined ? "" : `[The user changed the command to: ${edited}]\n`;
      if ("run" in step && !hooks.signal.aborted) await hooks.onStart();
      if (hooks.signal.aborted) step = explain(hooks.signal.reason);
      if ("run" in step) {
        if (note) hooks.onOutput(note);
        const { writes, run } = step;
        step = await (writes ? hooks.track(writes, () => run(hooks)) : run(hooks)).catch(explain);
      }
      const { status = "ok", text, rest, view, images, seen } = step;
      if (seen) workspace.seen.set(...seen);
      return {
        status,
        text: workspace.cap.apply(note + secrets.mask(text), rest),
        ...(note && { edited }),
        ...(view && { view }),
        ...(images && { images }),
        ...(seen && { seen }),
      };
    },
    fit: (text: string): string => workspace.cap.apply(secrets.mask(text)),
    close: (): Promise<void> => workspace.processes.stopAll(),
  };
}

function targetChanged(): IcodeError {
  const message = "The target changed while this call waited for approval, so nothing was done. Look at it again.";
  return new IcodeError("target_changed", message);
}

function failure(error: unknown, signal: AbortSignal): Outcome {
  if (signal.aborted) return { status: "interrupted", text: "The call was interrupted before it finished." };
  const { message, detail } = toProblem(error);
  return { status: "failed", text: detail ? `${message}\n${detail}` : message };
}

function targetOf(tool: Tool, call: ToolCall): string {
  try {
    const [by, input] = [tool.labelledBy, Object(decodeArguments(call.arguments))];
    const target: unknown = typeof by === "function" ? by(input) : Reflect.get(input, by);
    return typeof target === "string" ? target : "";
  } catch {
    return "";
  }
}
