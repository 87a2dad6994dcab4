import type { Message } from "../../models/conversation.ts";
import { cutToTokens, evenCap, sum, textTokens } from "./tokens.ts";

/** A message as text to be read about, rather than answered. */
export interface Passage {
  text: string;
  tokens: number;
  /** The more, the later it is cut or dropped. */
  worth: number;
}

const LEAST_PASSAGE_TOKENS = 40;

export function passageOf(message: Message): Passage {
  const lines =
    message.role === "assistant"
      ? ["[assistant]", message.reply.text, ...message.reply.calls.map((call) => `${call.name} ${call.arguments}`)]
      : [message.role === "user" ? "[user]" : "[tool result]", message.text];
  const text = lines.filter(Boolean).join("\n");
  return { text, tokens: textTokens(text), worth: Number(message.role === "user") };
}

/** Those of most worth that fit in `tokens`, in their own order. Among equals the later wins. */
export function worthiest(passages: readonly Passage[], tokens: number, most: number): Passage[] {
  let left = tokens;
  const ranked = passages.toReversed().sort((a, b) => b.worth - a.worth);
  const kept = new Set(
    ranked.filter((passage) => {
      left -= Math.min(passage.tokens, most);
      return left >= 0;
    }),
  );
  return passages.filter((passage) => kept.has(passage));
}

/** The passages in about `tokens`. Those of no worth are cut first. */
export function recordOf(all: readonly Passage[], tokens: number): string {
  const passages = worthiest(all, tokens, LEAST_PASSAGE_TOKENS);
  const sizes = (isWorthy: boolean): number[] =>
    passages.filter(({ worth }) => worth > 0 === isWorthy).map((passage) => passage.tokens);
  const [worthy, others] = [sizes(true), sizes(false)];
  const high = evenCap(
    worthy,
    Math.max(tokens / 2, tokens - sum(others, (size) => Math.min(size, LEAST_PASSAGE_TOKENS))),
  );
  const low = evenCap(others, tokens - sum(worthy, (size) => Math.min(size, high)));
  const texts = passages.map(({ text, worth }) => cutToTokens(text, worth > 0 ? high : low));
  return `<record>\n${texts.join("\n\n")}\n</record>`;
}
