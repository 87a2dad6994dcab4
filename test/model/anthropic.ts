import type Anthropic from "@anthropic-ai/sdk";
import { type BlockStart, type Format, type SeenMessage, textOf } from "./format.ts";
import { anthropicRules } from "./rules/anthropic.ts";

const stopReasons = { done: "end_turn", calls: "tool_use", length: "max_tokens" } as const;
const errorTypes: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function see({ role, content }: Anthropic.MessageParam): SeenMessage[] {
  const blocks: Anthropic.ContentBlockParam[] =
    typeof content === "string" ? [{ type: "text", text: content }] : content;
  if (role === "assistant") {
    const calls = blocks
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));
    return [{ role, text: textOf(blocks), calls }];
  }
  return blocks.flatMap((block): SeenMessage[] => {
    if (block.type === "tool_result") return [{ role: "tool", callId: block.tool_use_id, text: textOf(block.content) }];
    return block.type === "text" ? [{ role: "user", text: block.text }] : [];
  });
}

function blockOf(start: BlockStart, text: string, signature: string): Anthropic.ContentBlock {
  if (start.kind === "call") {
    return { type: "tool_use", id: start.id, name: start.name, input: inputOf(text), caller: { type: "direct" } };
  }
  return start.kind === "text"
    ? { type: "text", text, citations: null }
    : { type: "thinking", thinking: text, signature };
}

/** A script may send broken arguments on purpose. Only a stream can carry them in this format. */
function inputOf(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return {};
  }
}

function deltaOf({ kind }: BlockStart, text: string): Anthropic.RawContentBlockDelta {
  if (kind === "call") return { type: "input_json_delta", partial_json: text };
  return kind === "text" ? { type: "text_delta", text } : { type: "thinking_delta", thinking: text };
}

export const anthropic: Format<Anthropic.MessageCreateParams> = {
  name: "anthropic",
  path: /\/v1\/messages$/,

  view: (body) => ({
    stream: body.stream === true,
    maxOutputTokens: body.max_tokens,
    system: textOf(body.system),
    messages: body.messages.flatMap(see),
    tools: (body.tools ?? [])
      .filter((tool) => "input_schema" in tool)
      .map(({ name, description = "", input_schema }) => ({ name, description, schema: input_schema })),
  }),

  encode(send, body, serial, seal) {
    const emit = (event: Anthropic.RawMessageStreamEvent): void => send(event, event.type);
    const message: Anthropic.Message = {
      id: `msg_${serial}`,
      type: "message",
      role: "assistant",
      model: body.model,
      content: [],
      container: null,
      diagnostics: null,
      stop_details: null,
      stop_reason: null,
      stop_sequence: null,
      usage: {
        input_tokens: 0,
        output_tokens: 1,
        cache_creation: null,
        cache_creation_input_tokens: 0,
        cache_read_input_tokens: 0,
        inference_geo: null,
        output_tokens_details: null,
        server_tool_use: null,
        service_tier: "standard",
        speed: null,
      },
    };

    emit({ type: "message_start", message });
    send({ type: "ping" }, "ping");
    return {
      open(start) {
        const index = message.content.length;
        const delta = (delta: Anthropic.RawContentBlockDelta): void =>
          emit({ type: "content_block_delta", index, delta });
        emit({ type: "content_block_start", index, content_block: blockOf(start, "", "") });
        return {
          append: (text) => delta(deltaOf(start, text)),
          close(whole) {
            const signature =
              start.kind === "reasoning" ? `signature-${seal(whole)}-${seal("", body.messages.length)}` : "";
            if (start.kind === "reasoning") delta({ type: "signature_delta", signature });
            emit({ type: "content_block_stop", index });
            message.content.push(blockOf(start, whole, signature));
          },
        };
      },
      fail: (message, type = "api_error") => send({ type: "error", error: { type, message } }, "error"),
      finish(stop, { input, output, cached }): Anthropic.Message {
        const delta = { stop_reason: stopReasons[stop], stop_sequence: null, stop_details: null, container: null };
        // Here, unlike in OpenAI's formats, `input_tokens` leaves out the cached part.
        const counts = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output };
        const usage = { ...message.usage, ...counts };
        emit({ type: "message_delta", delta, usage });
        emit({ type: "message_stop" });
        return { ...message, ...delta, usage };
      },
    };
  },

  rules: anthropicRules,
  error: (status, message) => ({ type: "error", error: { type: errorTypes[status] ?? "api_error", message } }),
};
