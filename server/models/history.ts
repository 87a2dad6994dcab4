import { digest } from "../base/digest.ts";
import { isRecord, parseJson } from "../base/json.ts";
import type { Message, Refused, Reply, ToolCall } from "./conversation.ts";
import { wellFormedJson } from "./json.ts";
import type { ModelRequest } from "./model.ts";
import { type Content, contentOf, type Sight } from "./pictures.ts";

/** A part of the conversation, made acceptable to any service. */
export type Turn =
  | ({ role: "user" } & Content)
  /** Has text or calls. Each call's `arguments` is a JSON object. `native` is empty unless this service made it. */
  | { role: "assistant"; text: string; calls: ToolCall[]; native: unknown[] }
  /** The results of one reply's calls. */
  | { role: "tool"; results: ({ callId: string; failed: boolean } & Content)[] };

interface Encoded {
  /** JSON items, with a comma before each. */
  bytes: Buffer;
  /** A user's message, or a reply and its results, which are encoded together so that they get the same ids. */
  group: readonly Message[];
  /** Names what was left out. */
  omissions: string;
}

export function isPortableId(id: string): boolean {
  return /^[\w-]{1,40}$/.test(id);
}

function imageNames(messages: readonly Message[]): string[] {
  return messages.flatMap((message) =>
    message.role === "assistant" ? [] : (message.images ?? []).map(({ name }) => name),
  );
}

/** What the model has not yet answered to. */
function latest(messages: readonly Message[]): readonly Message[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
}

export function latestImages(messages: readonly Message[]): string[] {
  return imageNames(latest(messages));
}

export function latestChars(messages: readonly Message[]): number {
  return latest(messages).reduce((sum, message) => sum + ("text" in message ? message.text.length : 0), 0);
}

/** Encodes conversations for one service, each message once. The same messages always give the same bytes. */
export class HistoryEncoder {
  readonly #encoded = new WeakMap<Message, Encoded>();
  readonly #origin: string;
  readonly #vision: boolean;
  readonly #items: (turn: Turn) => unknown[];

  constructor(origin: string, vision: boolean, items: (turn: Turn) => unknown[]) {
    this.#origin = origin;
    this.#vision = vision;
    this.#items = items;
  }

  /** JSON items, with a comma before each, and which of the things that a service may refuse are among them. */
  encode(
    { messages, imageFolder }: ModelRequest,
    justRefused: Refused,
  ): { pieces: Buffer[]; hasReasoning: boolean; images: string[] } {
    const { staleBefore, images: refused } = this.#refusals(messages, justRefused);
    const sight: Sight = { vision: this.#vision, folder: imageFolder, refused };
    const pieces: Buffer[] = [];
    const images: string[] = [];
    let hasReasoning = false;
    for (const [index, message] of messages.entries()) {
      if (message.role === "tool") continue;
      const reply = message.role === "assistant" ? message.reply : undefined;
      if (reply && !reply.calls.length && !reply.text.trim()) continue;
      const group = messages.slice(index, index + 1 + (reply?.calls.length ?? 0));
      const isOwn = index >= staleBefore && reply?.native?.origin === this.#origin;
      const names = this.#vision ? imageNames(group) : [];
      const omissions = names.length
        ? `${isOwn} ${imageFolder} ${names.filter((name) => refused.has(name))}`
        : `${isOwn}`;
      let encoded = this.#encoded.get(message);
      if (encoded?.omissions !== omissions || group.some((each, at) => each !== encoded?.group[at])) {
        const turns: Turn[] =
          message.role === "user"
            ? [{ role: "user", ...contentOf(message, sight) }]
            : replyTurns(message.reply, group, isOwn, sight);
        // The list's brackets go, and the first gives way to the comma.
        const bytes = Buffer.from(wellFormedJson(turns.flatMap(this.#items)))
          .subarray(0, -1)
          .fill(",", 0, 1);
        encoded = { bytes, group, omissions };
        this.#encoded.set(message, encoded);
      }
      pieces.push(encoded.bytes);
      hasReasoning ||= isOwn;
      for (const name of names) if (!refused.has(name)) images.push(name);
    }
    return { pieces, hasReasoning, images };
  }

  /** Refusals are kept with the replies that followed them, so they hold after a resume too. */
  #refusals(messages: readonly Message[], latest: Refused): { staleBefore: number; images: Set<string> } {
    const images = new Set(latest.images);
    let staleBefore = 0;
    for (const [index, message] of messages.entries()) {
      const refused = message.role === "assistant" ? message.reply.refused : undefined;
      if (refused?.origin !== this.#origin) continue;
      if (refused.reasoning) staleBefore = index;
      for (const name of refused.images) images.add(name);
    }
    return { staleBefore: latest.reasoning ? messages.length : staleBefore, images };
  }
}

function replyTurns({ text, calls, native }: Reply, group: readonly Message[], isOwn: boolean, sight: Sight): Turn[] {
  const wireId = (id: string): string => (isOwn || isPortableId(id) ? id : `call_${digest(id).slice(0, 24)}`);
  const results = group
    .filter((result) => result.role === "tool")
    .map((result) => ({ callId: wireId(result.callId), failed: result.failed, ...contentOf(result, sight) }));
  const reply: Turn = {
    role: "assistant",
    text: text.trim() ? text : "",
    calls: calls.map((call) => ({
      id: wireId(call.id),
      name: call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed",
      arguments: validArguments(call.arguments),
    })),
    native: (isOwn && native?.blocks) || [],
  };
  return results.length ? [reply, { role: "tool", results }] : [reply];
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
