import type { OpenAI } from "openai/client";
import { isRecord } from "../base/json.ts";
import type { ToolCall } from "./conversation.ts";
import { ServiceFault } from "./failures/faults.ts";
import { isPortableId } from "./history.ts";
import { isCutShort } from "./json.ts";
import { openAiClient } from "./openai-sdk.ts";
import { type Content, dataUrl } from "./pictures.ts";
import type { ReplyDraft } from "./reply-draft.ts";
import { ThinkTags } from "./think-tags.ts";
import type { CreateWire, Reader } from "./wire.ts";

/** What services add to a message and want back, with each call's `extra_content` by position. */
interface Extras {
  reasoning_content?: string;
  reasoning_details?: Record<string, unknown>[];
  extra_content?: unknown;
  calls?: unknown[];
}

/** A chunk or a whole reply, as loosely as services really send them. */
interface Chunk {
  choices?: { index?: number; delta?: Part; message?: Part; finish_reason?: string | null; error?: unknown }[] | null;
  usage?: (Partial<OpenAI.CompletionUsage> & { prompt_cache_hit_tokens?: number; cached_tokens?: number }) | null;
}

interface Part extends Extras {
  content?: string | { text?: string }[] | null;
  reasoning?: string;
  refusal?: string | null;
  tool_calls?: CallPart[] | null;
}

interface CallPart {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  extra_content?: unknown;
}

export const createWire: CreateWire = (profile) => {
  const { completions } = openAiClient(profile).chat;
  const { modelId: model, stream, quirks } = profile;
  const standIn = quirks.standInSignature && { google: { thought_signature: quirks.standInSignature } };
  let { limitField } = quirks;
  return {
    fields: ({ tools }, limit) => ({
      model,
      stream,
      stream_options: stream ? { include_usage: true } : undefined,
      [limitField]: limit,
      tools: tools.length ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
    }),
    // OpenAI's reasoning models ask for it, behind a gateway too.
    heed(refusal): boolean {
      if (limitField !== "max_tokens" || !/\bmax_tokens\b.*\buse\W+max_completion_tokens/is.test(refusal)) return false;
      limitField = "max_completion_tokens";
      return true;
    },
    list: "messages",
    opening: ({ system }) => (system ? [{ role: "system", content: system }] : []),
    items(turn): OpenAI.ChatCompletionMessageParam[] {
      if (turn.role === "user") return [userMessage(turn)];
      if (turn.role === "tool") {
        // A result is text alone here, so its pictures follow in a message of their own.
        const pictures = turn.results.flatMap(({ callId, pictures }) =>
          pictures.length ? partsOf({ text: `Above: what the tool call ${callId} returned.`, pictures }) : [],
        );
        return [
          ...turn.results.map(({ callId, text }) => ({ role: "tool" as const, tool_call_id: callId, content: text })),
          ...(pictures.length ? [{ role: "user" as const, content: pictures }] : []),
        ];
      }
      const { calls: callExtras, ...extras }: Extras = isRecord(turn.native[0]) ? turn.native[0] : {};
      // Some take an empty one for a missing one.
      if (quirks.needsReasoning) extras.reasoning_content ??= " ";
      const calls = turn.calls.map(({ id, ...call }, index) => ({
        id,
        type: "function" as const,
        function: call,
        extra_content: callExtras?.[index] ?? (index === 0 ? standIn : undefined),
      }));
      return [{ role: "assistant", content: turn.text || null, ...extras, tool_calls: calls[0] && calls }];
    },
    create: (options) => completions.create({ model, messages: [] }, options).asResponse(),
    reader(draft): Reader {
      draft.promisesStop = profile.streamRequiresFinishReason;
      return new ChatReader(draft);
    },
  };
};

function partsOf({ text, pictures }: Content): OpenAI.ChatCompletionContentPart[] {
  const images = pictures.map((picture) => ({ type: "image_url" as const, image_url: { url: dataUrl(picture) } }));
  return [...images, { type: "text", text }];
}

function userMessage(content: Content): OpenAI.ChatCompletionUserMessageParam {
  return { role: "user", content: content.pictures.length ? partsOf(content) : content.text };
}

const stops: Record<string, ReplyDraft["stop"]> = {
  length: "length",
  max_tokens: "length",
  model_context_window_exceeded: "window",
  content_filter: "refused",
  sensitive: "refused",
};
const FAILED = /error|abort|insufficient_system_resource/;

class ChatReader implements Reader {
  readonly #draft: ReplyDraft;
  readonly #think: ThinkTags;
  readonly #extras: Extras = {};
  /** The latest call at each of the service's indexes. */
  readonly #byIndex = new Map<number, ToolCall>();

  constructor(draft: ReplyDraft) {
    this.#draft = draft;
    this.#think = new ThinkTags((kind, text) => draft.add(kind, text));
  }

  event({ choices, usage }: Chunk): void {
    const cached =
      usage?.prompt_tokens_details?.cached_tokens ?? usage?.prompt_cache_hit_tokens ?? usage?.cached_tokens;
    if (usage) this.#draft.count(usage.prompt_tokens, usage.completion_tokens, cached);
    const choice = choices?.find(({ index }) => !index);
    if (!choice) return;
    if (choice.delta) this.#read(choice.delta);
    const reason = choice.finish_reason;
    if (choice.error) throw new ServiceFault(choice);
    if (reason && FAILED.test(reason))
      throw new ServiceFault({ type: "server_error", message: `Ended with ${reason}` });
    if (reason) this.#draft.stop = stops[reason] ?? this.#draft.stop ?? "done";
  }

  whole({ choices, usage }: Chunk): void {
    const [choice] = choices ?? [];
    if (!choice?.message) return;
    const delta = {
      ...choice.message,
      tool_calls: choice.message.tool_calls?.map((call, index) => ({ ...call, index })),
    };
    this.event({ choices: [{ ...choice, delta, finish_reason: choice.finish_reason ?? "stop" }], usage });
  }

  end(): void {
    this.#think.end();
    // An id of the service's own style goes back to it unchanged, which takes knowing where it came from.
    const hasOwnIds = this.#draft.calls.some(({ id }) => id && !isPortableId(id));
    if (hasOwnIds || Object.keys(this.#extras).length) this.#draft.native = [this.#extras];
  }

  #read(part: Part): void {
    const extras = this.#extras;
    const { content, reasoning_content: reasoning } = part;
    this.#draft.add("reasoning", reasoning || part.reasoning);
    if (reasoning) extras.reasoning_content = (extras.reasoning_content ?? "") + reasoning;
    if (part.extra_content) extras.extra_content = part.extra_content;
    for (const detail of part.reasoning_details ?? []) this.#addDetail(detail);
    if (content) this.#think.push(Array.isArray(content) ? content.map(({ text }) => text).join("") : content);
    this.#draft.refusal += part.refusal ?? "";
    for (const call of part.tool_calls ?? []) this.#addCall(call);
  }

  /** A streamed block comes in pieces, and its signature holds only for the whole. */
  #addDetail(detail: Record<string, unknown>): void {
    this.#extras.reasoning_details ??= [];
    const last = this.#extras.reasoning_details.at(-1);
    const field = { "reasoning.text": "text", "reasoning.summary": "summary" }[String(detail.type)];
    if (field && last && last.type === detail.type && last.index === detail.index && !last.signature) {
      const filled = Object.fromEntries(Object.entries(detail).filter(([, value]) => value));
      Object.assign(last, filled, { [field]: `${last[field] ?? ""}${detail[field] ?? ""}` });
    } else this.#extras.reasoning_details.push(detail);
  }

  #addCall({ index, id, function: { name, arguments: text } = {}, extra_content }: CallPart): void {
    const { calls } = this.#draft;
    const piece = typeof text === "string" ? text : text ? JSON.stringify(text) : "";
    let call = typeof index === "number" ? this.#byIndex.get(index) : calls.at(-1);
    if (id && call?.id && id !== call.id) call = name ? undefined : (calls.findLast((each) => each.id === id) ?? call);
    // With no new id to go by, a name after finished arguments is the only sign of another call.
    if (name && call && (!id || piece) && isFinished(call)) call = undefined;
    if (!call) {
      call = { id: "", name: "", arguments: "" };
      calls.push(call);
    }
    if (typeof index === "number") this.#byIndex.set(index, call);
    call.id ||= String(id ?? "");
    call.name ||= name ?? "";
    call.arguments += piece;
    if (extra_content) {
      this.#extras.calls ??= [];
      this.#extras.calls[calls.indexOf(call)] = extra_content;
    }
  }
}

function isFinished(call: ToolCall): boolean {
  return call.arguments.trimEnd().endsWith("}") && !isCutShort(call.arguments);
}
