import { type Anthropic, BaseAnthropic } from "@anthropic-ai/sdk/client";
import { Messages } from "@anthropic-ai/sdk/resources/messages/messages";
import { withThinkingSettings } from "./claude-thinking.ts";
import type { ToolCall } from "./conversation.ts";
import { restoreOrder } from "./history.ts";
import type { Fields } from "./options.ts";
import type { Content } from "./pictures.ts";
import type { ReplyDraft } from "./reply-draft.ts";
import { type CreateWire, createClient, type Reader } from "./wire.ts";

type Block = Anthropic.ContentBlockParam;

export const createWire: CreateWire = (profile) => {
  const messages = new Messages(createClient(profile, (options) => new BaseAnthropic(options)));
  const { modelId: model, stream, maxOutputTokens: max_tokens } = profile;
  return {
    fields({ system, tools, side }, limit): Fields {
      // Writing to the cache costs extra, and nothing will ever extend a side request that stands alone.
      const isCached = profile.quirks.cacheControl && !(side && !tools.length);
      // On the request it follows the growing conversation. On the system prompt it serves the next session too.
      const cache_control = isCached ? ({ type: "ephemeral" } as const) : undefined;
      // A marker of the user's own may last longer, and a shorter one must not come before it.
      const systemCache = "cache_control" in profile.chatOptions.body ? undefined : cache_control;
      return {
        model,
        stream,
        max_tokens: limit,
        cache_control,
        system: system ? [{ type: "text", text: system, cache_control: systemCache }] : undefined,
        tools: tools.length
          ? tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: { ...parameters, type: "object" } }))
          : undefined,
      } satisfies Omit<Anthropic.MessageCreateParams, "messages">;
    },
    adapt(options): { options: Fields; betas: string[] } {
      const { thinking, flags } = withThinkingSettings(options.thinking, profile);
      return { options: { ...options, thinking }, betas: flags };
    },
    list: "messages",
    items(turn): Anthropic.MessageParam[] {
      if (turn.role === "user") return [{ role: "user", content: blocksOf(turn) }];
      if (turn.role === "tool") {
        const content = turn.results.map(
          ({ callId, failed, ...result }): Block => ({
            type: "tool_result",
            tool_use_id: callId,
            content: result.pictures.length ? blocksOf(result) : result.text,
            is_error: failed || undefined,
          }),
        );
        return [{ role: "user", content }];
      }
      const calls = turn.calls.map(
        ({ id, name, arguments: json }): Block => ({ type: "tool_use", id, name, input: JSON.parse(json) }),
      );
      const content = restoreOrder<Block>(turn, { type: "text", text: turn.text }, calls);
      // A message must not end with thinking.
      while (content.at(-1)?.type.endsWith("thinking")) content.pop();
      return [{ role: "assistant", content }];
    },
    // The model is named only in the body: here, an older one would have the SDK print a warning over the screen.
    create: (options) => messages.create({ model: "", max_tokens, messages: [] }, options).asResponse(),
    reader: (draft) => new MessagesReader(draft),
  };
};

function blocksOf({ text, pictures }: Content): (Anthropic.ImageBlockParam | Anthropic.TextBlockParam)[] {
  const images = pictures.map(
    ({ mediaType, base64 }): Anthropic.ImageBlockParam => ({
      type: "image",
      source: { type: "base64", media_type: mediaType, data: base64 },
    }),
  );
  return [...images, { type: "text", text }];
}

const stops: Record<string, ReplyDraft["stop"]> = {
  max_tokens: "length",
  model_context_window_exceeded: "window",
  refusal: "refused",
};

class MessagesReader implements Reader {
  readonly #draft: ReplyDraft;
  readonly #blocks = new Map<number, Anthropic.ContentBlock>();
  /** The input of each block that streams one. */
  readonly #inputs = new Map<number, string>();
  readonly #tokens = { input_tokens: 0, output_tokens: 0, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };

  constructor(draft: ReplyDraft) {
    this.#draft = draft;
    draft.promisesStop = true;
  }

  event(event: Anthropic.RawMessageStreamEvent): void {
    if (event.type === "content_block_delta") this.#extend(event.index, event.delta);
    else if (event.type === "content_block_start") this.#open(event.index, event.content_block);
    else if (event.type === "message_start") this.#count(event.message?.usage);
    else if (event.type === "message_delta") this.#close(event.delta?.stop_reason, event.usage);
    else if (event.type === "message_stop") this.#draft.stop ??= "done";
  }

  whole({ content, stop_reason, usage }: Anthropic.Message): void {
    if (!Array.isArray(content)) return;
    for (const [index, block] of content.entries()) this.#open(index, block);
    this.#close(stop_reason ?? "end_turn", usage);
  }

  end(): void {
    const blocks = [...this.#blocks];
    this.#draft.calls = blocks.flatMap(([index, block]): ToolCall[] => {
      if (block.type !== "tool_use") return [];
      // A streamed call opens with an empty input, which must not pass for the arguments of one that was cut off.
      const opening = JSON.stringify(block.input ?? {}).replace(/^\{\}$/, "");
      return [{ id: block.id ?? "", name: block.name ?? "", arguments: this.#inputs.get(index) || opening }];
    });
    if (!blocks.some(([, { type }]) => type.endsWith("thinking"))) return;
    this.#draft.native = blocks.flatMap(([, block]): unknown[] => {
      if (block.type === "tool_use") return ["call"];
      if (block.type === "text") return block.text.trim() ? [{ type: "text", text: block.text }] : [];
      return block.type.endsWith("thinking") ? [block] : [];
    });
  }

  #open(index: number, block: Anthropic.ContentBlock): void {
    this.#blocks.set(index, block);
    this.#draft.hasActed ||= String(block.type) === "mcp_tool_use";
    if (block.type === "text") {
      block.text ??= "";
      this.#draft.add("text", block.text);
    } else if (block.type === "thinking") {
      block.thinking ??= "";
      this.#draft.add("reasoning", block.thinking);
    }
  }

  #extend(index: number, delta: Anthropic.RawContentBlockDelta): void {
    const block = this.#blocks.get(index);
    if (delta.type === "text_delta") {
      if (block?.type === "text") block.text += delta.text;
      this.#draft.add("text", delta.text);
    } else if (delta.type === "input_json_delta") {
      this.#inputs.set(index, (this.#inputs.get(index) ?? "") + delta.partial_json);
    } else if (delta.type === "thinking_delta" && block?.type === "thinking") {
      block.thinking += delta.thinking;
      this.#draft.add("reasoning", delta.thinking);
    } else if (delta.type === "signature_delta" && block?.type === "thinking") block.signature = delta.signature;
  }

  #close(reason: string | null | undefined, usage: Anthropic.MessageDeltaUsage | undefined): void {
    this.#count(usage);
    if (reason) this.#draft.stop = stops[reason] ?? "done";
  }

  /** Counts are totals so far, and each event may leave some out. */
  #count(usage: Anthropic.MessageDeltaUsage | undefined): void {
    if (!usage) return;
    const tokens = this.#tokens;
    for (const key of Object.keys(tokens) as (keyof typeof tokens)[]) tokens[key] = usage[key] ?? tokens[key];
    const cached = tokens.cache_read_input_tokens;
    this.#draft.count(tokens.input_tokens + tokens.cache_creation_input_tokens + cached, tokens.output_tokens, cached);
  }
}
