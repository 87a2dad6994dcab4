import type OpenAI from "openai";
import { type Format, type SeenMessage, textOf } from "./format.ts";
import { chatRules } from "./rules/chat.ts";

type Choice = OpenAI.ChatCompletionChunk.Choice;
/** Not OpenAI's own field: it is how compatible services send reasoning. */
type Reasoning = { reasoning_content?: string };

const finishReasons = { done: "stop", calls: "tool_calls", length: "length" } as const;

function see(message: OpenAI.ChatCompletionMessageParam): SeenMessage[] {
  const text = textOf(message.content);
  if (message.role === "user") return [{ role: "user", text }];
  if (message.role === "tool") return [{ role: "tool", callId: message.tool_call_id, text }];
  if (message.role !== "assistant") return [];
  const calls = (message.tool_calls ?? []).flatMap((call) =>
    call.type === "function" ? [{ id: call.id, ...call.function }] : [],
  );
  return [{ role: "assistant", text, calls }];
}

export const chat: Format<OpenAI.ChatCompletionCreateParams> = {
  name: "chat_completions",
  path: /\/chat\/completions$/,

  view: (body) => ({
    stream: body.stream === true,
    maxOutputTokens: body.max_completion_tokens ?? body.max_tokens,
    system: body.messages
      .filter(({ role }) => role === "system" || role === "developer")
      .map(({ content }) => textOf(content))
      .join("\n"),
    messages: body.messages.flatMap(see),
    tools: (body.tools ?? [])
      .filter((tool) => tool.type === "function")
      .map(({ function: { name, description = "", parameters } }) => ({ name, description, schema: parameters })),
  }),

  encode(send, body, serial, seal, { service }) {
    const head = { id: `chatcmpl-${serial}`, created: 0, model: body.model };
    const chunk = (choices: Choice[], usage?: OpenAI.CompletionUsage): void =>
      send({ ...head, object: "chat.completion.chunk", choices, usage } satisfies OpenAI.ChatCompletionChunk);
    const delta = (delta: Choice["delta"] & Reasoning): void => chunk([{ index: 0, delta, finish_reason: null }]);
    const message: OpenAI.ChatCompletionMessage & Reasoning = { role: "assistant", content: null, refusal: null };

    delta({ role: "assistant", content: "" });
    return {
      open(start) {
        // OpenAI itself shows no reasoning in this format.
        if (start.kind === "reasoning" && service === "openai") return { append() {}, close() {} };
        if (start.kind !== "call") {
          const field = start.kind === "text" ? "content" : "reasoning_content";
          return {
            append: (text) => delta({ [field]: text }),
            close(whole) {
              message[field] = (message[field] ?? "") + whole;
            },
          };
        }
        message.tool_calls ??= [];
        // Gemini signs the first call of a reply.
        const isSigned = service === "gemini" && !message.tool_calls.length;
        const call = {
          id: start.id,
          type: "function" as const,
          function: { name: start.name, arguments: "" },
          extra_content: isSigned ? { google: { thought_signature: seal(start.name) } } : undefined,
        };
        const index = message.tool_calls.push(call) - 1;
        delta({ tool_calls: [{ index, ...call }] });
        return {
          append: (text) => delta({ tool_calls: [{ index, function: { arguments: text } }] }),
          close(whole) {
            call.function.arguments = whole;
          },
        };
      },
      fail: (message, code = "server_error") => send({ error: { message, code } }),
      finish(stop, { input, output, cached }): OpenAI.ChatCompletion {
        const finish_reason = finishReasons[stop];
        const usage = {
          prompt_tokens: input,
          completion_tokens: output,
          total_tokens: input + output,
          prompt_tokens_details: { cached_tokens: cached },
        };
        chunk([{ index: 0, delta: {}, finish_reason }]);
        if (body.stream_options?.include_usage) chunk([], usage);
        send("[DONE]");
        const choices = [{ index: 0, message, finish_reason, logprobs: null }];
        return { ...head, object: "chat.completion", choices, usage };
      },
    };
  },

  rules: chatRules,
  error: (status, message) => ({
    error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param: null, code: null },
  }),
};
