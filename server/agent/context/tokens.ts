import { pauses } from "../../base/paced.ts";
import type { Image, Message } from "../../models/conversation.ts";

const SLICE_CHARS = 500_000;
const MESSAGE_TOKENS = 5;
const CALL_TOKENS = 15;
// Claude's rate, which is the highest among the large services, and the size at which they scale an image down.
const PIXELS_PER_TOKEN = 750;
const IMAGE_TOKENS = { least: 85, most: 1600 };

// Digits and marks are the other two kinds of ASCII.
const [SPACE, LOWER, UPPER] = [0, 1, 2];
/** In hundredths of a token, by kind of character. Each new word, number or run of marks costs `RUN` on top. */
const COSTS = [8, 12, 25, 30, 30];
const [RUN, ALPHABETIC, WIDE] = [50, 55, 100];
// Below this lie the alphabets that tokenizers know well. From here on, as in CJK and emoji, each unit is about a token.
const FIRST_WIDE = 0x900;
const KINDS = Uint8Array.from({ length: 0x80 }, (_, code) =>
  [/[ \t]/, /[a-z]/, /[A-Z]/, /\d/, /./s].findIndex((kind) => kind.test(String.fromCharCode(code))),
);

/** By the kind before and the kind of this one: a lookup is several times quicker than working it out. */
const STEPS = Uint8Array.from({ length: COSTS.length ** 2 }, (_, index) => {
  const [last, kind] = [Math.floor(index / COSTS.length), index % COSTS.length];
  const startsRun = kind !== last && kind !== SPACE && !(kind === LOWER && last === UPPER);
  return (COSTS[kind] as number) + (startsRun ? RUN : 0);
});

/** Goes over `text` from one end until `limit` tokens are passed. */
function scan(text: string, limit: number, step: 1 | -1): { tokens: number; chars: number } {
  const { length } = text;
  const most = limit * 100;
  let cost = 0;
  let chars = 0;
  let last = SPACE;
  for (let i = step > 0 ? 0 : length - 1; chars < length; i += step, chars++) {
    const code = text.charCodeAt(i);
    const kind = code < 0x80 ? (KINDS[code] as number) : SPACE;
    cost += code < 0x80 ? (STEPS[last * COSTS.length + kind] as number) : code < FIRST_WIDE ? ALPHABETIC : WIDE;
    if (cost > most) break;
    last = kind;
  }
  return { tokens: Math.ceil(cost / 100), chars };
}

/** An estimate, for no tokenizer in particular. */
export function textTokens(text: string): number {
  return scan(text, Number.POSITIVE_INFINITY, 1).tokens;
}

/** Keeps as much of the head and the tail as fits in `tokens`, with `gap` between them. */
export function cutToTokens(text: string, tokens: number, gap = "\n[…]\n"): string {
  if (scan(text, tokens, 1).chars === text.length) return text;
  const half = Math.max(0, tokens - textTokens(gap) - 2) / 2;
  const [head, tail] = [scan(text, half, 1).chars, scan(text, half, -1).chars];
  return (text.slice(0, head) + gap + text.slice(text.length - tail)).toWellFormed();
}

export function imageTokens({ width, height }: Image): number {
  return Math.min(IMAGE_TOKENS.most, Math.max(IMAGE_TOKENS.least, Math.ceil((width * height) / PIXELS_PER_TOKEN)));
}

export function sum<Each>(list: readonly Each[], measure: (each: Each) => number): number {
  return list.reduce((total, each) => total + measure(each), 0);
}

/** The part of a message that every service reads: neither its reasoning nor its images. */
export function plainTokens(message: Message): number {
  if (message.role !== "assistant") return MESSAGE_TOKENS + textTokens(message.text);
  const { text, calls } = message.reply;
  return MESSAGE_TOKENS + textTokens(text) + sum(calls, (call) => CALL_TOKENS + textTokens(call.arguments));
}

const counted = new WeakMap<Message, number>();

export function messageTokens(message: Message): number {
  let tokens = counted.get(message);
  if (tokens === undefined) {
    const reasoning = message.role === "assistant" && message.reply.native ? message.reply.reasoning : "";
    const images = (message.role !== "assistant" && message.images) || [];
    tokens = plainTokens(message) + textTokens(reasoning) + sum(images, imageTokens);
    counted.set(message, tokens);
  }
  return tokens;
}

/** Counts the huge messages among these a slice at a time, between keys, so that `messageTokens` need not. */
export async function countHuge(messages: readonly Message[]): Promise<void> {
  for (const message of messages) {
    if (message.role === "assistant" || message.text.length <= SLICE_CHARS || counted.has(message)) continue;
    let tokens = messageTokens({ ...message, text: "" });
    const pause = pauses();
    for (let at = 0; at < message.text.length; at += SLICE_CHARS) {
      tokens += textTokens(message.text.slice(at, at + SLICE_CHARS));
      await pause();
    }
    counted.set(message, tokens);
  }
}

/** The highest cap under which these sizes add up to at most `total`. Infinite if they do as they are. */
export function evenCap(sizes: readonly number[], total: number): number {
  let left = total;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return Math.max(0, share);
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}
