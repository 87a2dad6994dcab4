import type { SeenMessage } from "./format.ts";

/**
 * Real services refuse a conversation unless each call is followed at once by exactly one result. Says what is wrong.
 * The fields: `tool_call_id`, `call_id` and `tool_use_id` in the SDKs' types. The order: as in rules/anthropic.ts.
 */
export function findUnpaired(messages: readonly SeenMessage[]): string | undefined {
  const used = new Set<string>();
  const waiting = new Set<string>();
  for (const message of messages) {
    if (message.role === "tool") {
      if (!waiting.delete(message.callId)) return `The result for "${message.callId}" follows no unanswered tool call.`;
    } else if (waiting.size > 0) {
      break;
    } else if (message.role === "assistant") {
      for (const { id } of message.calls) {
        if (!id || used.has(id)) return `The tool call id "${id}" is empty or used twice.`;
        used.add(id);
        waiting.add(id);
      }
    }
  }
  return waiting.size > 0 ? `No result follows the tool call ${[...waiting].join(", ")}.` : undefined;
}
