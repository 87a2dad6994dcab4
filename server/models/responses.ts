import type { OpenAI } from "openai/client";
import { isRecord } from "../base/json.ts";
import { ServiceFault } from "./failures/faults.ts";
import { restoreOrder } from "./history.ts";
import { openAiClient } from "./openai-sdk.ts";
import type { Fields } from "./options.ts";
import { type Content, dataUrl } from "./pictures.ts";
import type { ReplyDraft } from "./reply-draft.ts";
import type { CreateWire, Reader } from "./wire.ts";

type Item = OpenAI.Responses.ResponseOutputItem;
type InputItem = OpenAI.Responses.ResponseInputItem;
type Kind = (typeof KINDS)[number];

const KINDS = ["text", "reasoning"] as const;
const ENCRYPTED = "reasoning.encrypted_content";
// A lower limit is refused.
const MIN_OUTPUT_TOKENS = 16;

export const createWire: CreateWire = (profile) => {
  const { responses } = openAiClient(profile);
  const { modelId: model, stream, quirks } = profile;
  return {
    fields: ({ system, tools, sessionId }, limit) =>
      ({
        model,
        stream,
        // Nothing is kept at the service, so reasoning has to travel with the conversation.
        store: false,
        include: [ENCRYPTED],
        max_output_tokens: Math.max(limit, MIN_OUTPUT_TOKENS),
        prompt_cache_key: quirks.cacheKey ? sessionId : undefined,
        instructions: system || undefined,
        tools: tools.length ? tools.map((tool) => ({ type: "function", ...tool, strict: false })) : undefined,
      }) satisfies Omit<OpenAI.Responses.ResponseCreateParams, "input">,
    adapt({ verbosity, ...options }): { options: Fields } {
      if (verbosity) options.text = { verbosity, ...(options.text as object) };
      if (Array.isArray(options.include)) options.include = [...new Set([ENCRYPTED, ...options.include])];
      return { options };
    },
    list: "input",
    items(turn): InputItem[] {
      if (turn.role === "user") return [{ role: "user", content: partsOf(turn) }];
      if (turn.role === "tool") {
        return turn.results.map((result) => ({
          type: "function_call_output",
          call_id: result.callId,
          output: partsOf(result),
        }));
      }
      const itemIds = turn.native.filter((block) => block === "call" || itemIdOf(block)).map(itemIdOf);
      const calls = turn.calls.map(
        ({ id, ...call }, at): InputItem => ({ type: "function_call", id: itemIds[at], call_id: id, ...call }),
      );
      const native = turn.native.map((block) => (itemIdOf(block) ? "call" : block));
      const items = restoreOrder<InputItem>({ ...turn, native }, { role: "assistant", content: turn.text }, calls);
      // Reasoning is refused unless what it led to follows it.
      while (items.at(-1)?.type === "reasoning") items.pop();
      return items;
    },
    create: (options) => responses.create({ model }, options).asResponse(),
    reader: (draft) => new ResponsesReader(draft),
  };
};

/** Among native blocks, `{ callItemId }` marks the place of a call that has an id as an item too. */
function itemIdOf(block: unknown): string | undefined {
  return isRecord(block) && typeof block.callItemId === "string" ? block.callItemId : undefined;
}

function partsOf({
  text,
  pictures,
}: Content): string | (OpenAI.Responses.ResponseInputImage | OpenAI.Responses.ResponseInputText)[] {
  const images = pictures.map(
    (picture) => ({ type: "input_image", image_url: dataUrl(picture), detail: "auto" }) as const,
  );
  return images.length ? [...images, { type: "input_text", text }] : text;
}

class ResponsesReader implements Reader {
  readonly #draft: ReplyDraft;
  readonly #items = new Map<number, Item>();
  /** The places of the items whose words have been passed on. */
  readonly #shown = { text: new Set<number>(), reasoning: new Set<number>() };
  readonly #lastPart = { text: "", reasoning: "" };
  #storedId: string | undefined;

  constructor(draft: ReplyDraft) {
    this.#draft = draft;
  }

  event(event: OpenAI.Responses.ResponseStreamEvent): void {
    switch (event.type) {
      case "response.output_text.delta":
        this.#show("text", event.output_index, 0, event.delta);
        break;
      case "response.reasoning_summary_text.delta":
        this.#show("reasoning", event.output_index, event.summary_index, event.delta);
        break;
      case "response.reasoning_text.delta":
        this.#show("reasoning", event.output_index, event.content_index, event.delta);
        break;
      case "response.output_item.added":
        this.#items.set(event.output_index, event.item);
        this.#draft.hasActed ||= event.item?.type === "mcp_call";
        break;
      case "response.function_call_arguments.delta": {
        const item = this.#items.get(event.output_index);
        if (item?.type === "function_call") item.arguments = (item.arguments ?? "") + event.delta;
        break;
      }
      case "response.output_item.done":
        this.#complete(event.output_index, event.item);
        break;
      case "response.created":
      case "response.in_progress":
        this.#draft.promisesStop ||= Boolean(event.response?.status);
        break;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        this.#close({ ...event.response, status: event.response?.status ?? statuses[event.type] });
        break;
    }
  }

  whole(response: OpenAI.Responses.Response): void {
    if (response.output) this.#close(response);
  }

  end(): void {
    const items = [...this.#items].sort(([a], [b]) => a - b).map(([, item]) => item);
    this.#draft.calls = items
      .filter((item) => item.type === "function_call")
      .map((item) => ({ id: item.call_id ?? "", name: item.name ?? "", arguments: item.arguments ?? "" }));
    if (this.#storedId) this.#draft.stored = { id: this.#storedId, callIds: this.#draft.calls.map(({ id }) => id) };
    // A bare id would be looked up at a service that has stored nothing.
    const isWhole = (item: OpenAI.Responses.ResponseReasoningItem): boolean =>
      Boolean(item.encrypted_content || item.content?.length);
    const reasoning = items.filter((item) => item.type === "reasoning");
    // Reasoning and what it led to are paired by their ids, and either is refused without the other.
    const keepsIds = reasoning.length > 0 && reasoning.every(isWhole);
    const native = items.flatMap((item): unknown[] => {
      if (item.type === "function_call") return [keepsIds && item.id ? { callItemId: item.id } : "call"];
      if (item.type !== "message") return item.type === "reasoning" && isWhole(item) ? [item] : [];
      const [text, phase] = [textOf(item), item.phase ?? undefined];
      if (!text.trim()) return [];
      if (!keepsIds || !item.id) return [{ role: "assistant", content: text, phase }];
      const content = [{ type: "output_text", text, annotations: [] }];
      return [{ type: "message", id: item.id, role: "assistant", status: "completed", content, phase }];
    });
    const isPlain = (item: Item): boolean => item.type === "function_call" || (item.type === "message" && !item.phase);
    // Text that came only in pieces is in no item, and would be missing from the history.
    const lacksText = this.#draft.text.trim() && !items.some((item) => wordsOf(item, "text").some(Boolean));
    if (!items.every(isPlain) && !lacksText) this.#draft.native = native;
  }

  #close(response: OpenAI.Responses.Response & { store?: boolean }): void {
    const { id, store, status, error, incomplete_details, output, usage } = response;
    // A service that keeps nothing might pass over `previous_response_id`, and so lose the conversation unseen.
    if (store === true) this.#storedId = id;
    this.#draft.hasActed ||= output?.some(({ type }) => type === "mcp_call") ?? false;
    if (error || status === "failed" || status === "cancelled") {
      throw new ServiceFault(error ?? { type: "server_error", message: `The response was ${status}` });
    }
    // Some services list fewer items here than they streamed.
    if (output?.length >= this.#items.size) this.#relist(output);
    if (usage) this.#draft.count(usage.input_tokens, usage.output_tokens, usage.input_tokens_details?.cached_tokens);
    const isFiltered = incomplete_details?.reason === "content_filter";
    this.#draft.stop = isFiltered ? "refused" : status === "incomplete" ? "length" : "done";
  }

  /** Gateways number the items of a stream in their own way. Going by those places would repeat a text or a call. */
  #relist(output: Item[]): void {
    this.#items.clear();
    for (const kind of KINDS) {
      const places = output.flatMap((item, index) => (wordsOf(item, kind).some(Boolean) ? [index] : []));
      this.#shown[kind] = new Set(places.slice(0, this.#shown[kind].size));
    }
    for (const [index, item] of output.entries()) this.#complete(index, item);
  }

  #complete(index: number, item: Item): void {
    this.#items.set(index, item);
    if (item.type === "message") {
      for (const part of item.content ?? []) if (part.type === "refusal") this.#draft.refusal = part.refusal;
    }
    for (const kind of KINDS.filter((each) => !this.#shown[each].has(index))) {
      for (const [at, text] of wordsOf(item, kind).entries()) this.#show(kind, index, at, text);
    }
  }

  /** Separate parts are separate paragraphs. */
  #show(kind: Kind, index: number, partIndex: number, text: string): void {
    if (!text) return;
    const part = `${index}.${partIndex}`;
    if (this.#draft[kind] && this.#lastPart[kind] !== part) this.#draft.add(kind, "\n\n");
    this.#lastPart[kind] = part;
    this.#shown[kind].add(index);
    this.#draft.add(kind, text);
  }
}

const statuses = {
  "response.completed": "completed",
  "response.incomplete": "incomplete",
  "response.failed": "failed",
} as const;

function textOf({ content }: OpenAI.Responses.ResponseOutputMessage): string {
  return (content ?? []).map((part) => (part.type === "output_text" ? part.text : "")).join("");
}

/** What an item gives to read, in parts. */
function wordsOf(item: Item, kind: Kind): string[] {
  if (kind === "text") return item.type === "message" ? [textOf(item)] : [];
  if (item.type !== "reasoning") return [];
  return (item.summary?.length ? item.summary : (item.content ?? [])).map(({ text }) => text);
}
