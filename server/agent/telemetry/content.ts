import type { Message } from "../../models/conversation.ts";
import { argumentsOf } from "../../tools/arguments.ts";

/** A message in the form of the GenAI conventions. */
export function conventional(message: Message): { role: string; parts: object[] } {
  if (message.role === "user") return { role: "user", parts: [{ type: "text", content: message.text }] };
  if (message.role === "tool")
    return { role: "tool", parts: [{ type: "tool_call_response", id: message.callId, response: message.text }] };
  const { reasoning, text, calls } = message.reply;
  const parts = [
    ...(reasoning ? [{ type: "reasoning", content: reasoning }] : []),
    ...(text ? [{ type: "text", content: text }] : []),
    ...calls.map((call) => ({ type: "tool_call", id: call.id, name: call.name, arguments: argumentsOf(call) })),
  ];
  return { role: "assistant", parts };
}
