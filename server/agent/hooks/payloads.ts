import { sameName } from "../../config/config-file.ts";
import type { Payload } from "../../extensions/hooks/match.ts";
import type { ToolCall, Usage } from "../../models/conversation.ts";
import { argumentsOf } from "../../tools/arguments.ts";
import type { Finished } from "../addons.ts";
import type { Scope } from "../scope.ts";

export function toolOf({ toolbox }: Scope, call: ToolCall): NonNullable<Payload["tool"]> {
  return { name: call.name, kind: toolbox.label(call).kind, call_id: call.id, args: argumentsOf(call) };
}

/** The latest message of the user's. */
export function promptOf({ journal }: Scope): string {
  const message = journal.history.items.findLast(({ kind }) => kind === "prompt")?.message;
  return message?.role === "user" ? message.text : "";
}

export function usageOf({ journal: { history } }: Scope): Record<string, number> {
  const last = history.messages.findLast((message) => message.role === "assistant")?.reply.usage;
  const named = (prefix: string, { input, output, cached }: Usage): Record<string, number> => ({
    [`${prefix}input_tokens`]: input,
    [`${prefix}output_tokens`]: output,
    [prefix ? `${prefix}tokens` : "total_tokens"]: input + output,
    [`${prefix}cache_hit_tokens`]: cached,
  });
  return { ...named("", last ?? { input: 0, output: 0, cached: 0 }), ...named("total_session_", history.facts.usage) };
}

export function resultOf(
  { result: { status, text }, durationMs = 0, error, refusal }: Finished,
  hasUser: boolean,
): object {
  const rejected = status === "declined";
  return {
    text,
    duration_ms: durationMs,
    error: error ?? null,
    failed: status !== "ok",
    approval_rejected: rejected && !refusal,
    rejection_source: rejected ? (refusal?.by ?? (hasUser ? "user" : "policy")) : null,
    outcome: rejected ? "rejected" : error !== undefined ? "errored" : status === "ok" ? "ok" : "failed",
  };
}

/** A task of a sub-agent goes by the id of the call that it answers. */
export function subAgentOf({ kit }: Scope, { id, name }: ToolCall): object {
  const listed = kit.agent.sub_agents.agents.find(({ tool_name, profile }) => sameName(tool_name ?? profile, name));
  return { name: listed?.profile ?? name, tool_name: name, invocation_id: id, parent_call_id: id };
}
