import { createHash } from "node:crypto";
import type { Message, Reply, ToolCall } from "./conversation.ts";
import { isRecord, parseJson, wellFormedJson } from "./json.ts";

/** A part of the conversation, made acceptable to any service. */
export type Turn =
  | { role: "user"; text: string }
  /** Has text or calls. Each call's `arguments` is a JSON object. `native` is empty unless this service made it. */
  | { role: "assistant"; text: string; calls: ToolCall[]; native: unknown[] }
  /** The results of one reply's calls. */
  | { role: "tool"; results: { callId: string; text: string; failed: boolean }[] };

// Services refuse blank content, and some refuse a conversation that ends with the model's own words.
const BLANK = "(empty)";
const CARRY_ON: Turn = { role: "user", text: "Continue." };

export function isPortableId(id: string): boolean {
  return /^[\w-]{1,40}$/.test(id);
}

/** Encodes conversations for one service, each message once. The same messages always give the same bytes. */
export class HistoryEncoder {
  readonly #encoded = new WeakMap<Message, string>();
  readonly #origin: string;
  readonly #items: (turn: Turn) => unknown[];

  constructor(origin: string, items: (turn: Turn) => unknown[]) {
    this.#origin = origin;
    this.#items = items;
  }

  /** Pieces of JSON, to be joined by commas. */
  encode(messages: readonly Message[]): string[] {
    const pieces: string[] = [];
    let last: Message | undefined;
    for (const [index, message] of messages.entries()) {
      if (message.role === "tool") continue;
      if (message.role === "assistant") {
        if (!message.reply.calls.length && !message.reply.text.trim()) continue;
        if (last && awaitsUser(last)) pieces.push(this.#json([CARRY_ON]));
      }
      const piece = this.#encoded.get(message) ?? this.#json(this.#turns(message, messages, index));
      this.#encoded.set(message, piece);
      pieces.push(piece);
      last = message;
    }
    if (last && awaitsUser(last)) pieces.push(this.#json([CARRY_ON]));
    return pieces;
  }

  #json(turns: Turn[]): string {
    return wellFormedJson(turns.flatMap(this.#items)).slice(1, -1);
  }

  /** A reply is encoded together with its results, so that both get the same ids. */
  #turns(message: Message, messages: readonly Message[], index: number): Turn[] {
    if (message.role !== "assistant") return [{ role: "user", text: orBlank(message.text) }];
    const { text, calls, native }: Reply = message.reply;
    const isOwn = native?.origin === this.#origin;
    const wireId = (id: string): string =>
      isOwn || isPortableId(id) ? id : `call_${createHash("sha256").update(id).digest("hex").slice(0, 24)}`;
    const results = messages
      .slice(index + 1, index + 1 + calls.length)
      .filter((result) => result.role === "tool")
      .map(({ callId, text, failed }) => ({ callId: wireId(callId), text: orBlank(text), failed }));
    const reply: Turn = {
      role: "assistant",
      text: text.trim() ? text : "",
      calls: calls.map((call) => ({
        id: wireId(call.id),
        name: call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed",
        arguments: validArguments(call.arguments),
      })),
      native: isOwn ? native.blocks : [],
    };
    return results.length ? [reply, { role: "tool", results }] : [reply];
  }
}

function awaitsUser(message: Message): boolean {
  return message.role === "assistant" && !message.reply.calls.length;
}

function orBlank(text: string): string {
  return text.trim() ? text : BLANK;
}

/** Services parse the arguments of past calls too. The call's result has told the model what was wrong with them. */
function validArguments(text: string): string {
  const parsed = parseJson(text);
  if (!isRecord(parsed)) return "{}";
  return /\\ud[89a-f]/i.test(text) ? wellFormedJson(parsed) : text;
}

/**
 * A reply's blocks in the order that its service made them, or else its text and then its calls. Among native blocks,
 * "call" marks the place of the next call: that comes from the reply, where its id and arguments have been mended.
 */
export function restoreOrder<Block>(turn: Turn & { role: "assistant" }, text: Block, calls: Block[]): Block[] {
  if (!turn.native.length) return turn.text ? [text, ...calls] : calls;
  const waiting = [...calls];
  const blocks = turn.native.flatMap((block) => (block === "call" ? waiting.splice(0, 1) : [block as Block]));
  return [...blocks, ...waiting];
}
