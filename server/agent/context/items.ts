import type { Facts, Item } from "../../sessions/entries/context.ts";
import { cutToTokens, messageTokens, sum, textTokens } from "./tokens.ts";

const DIGEST_TOKENS = 60;
const TRIMMED = "\n[… An old result, trimmed …]\n";

const OPENINGS = {
  summary: "Earlier turns were compacted into this summary.",
  last_words: "Your earlier work on this task was compacted. You left yourself these notes. Go on from them.",
  carried: "Kept word for word from the compacted part.",
};
type NoteKind = keyof typeof OPENINGS;

export function tokensOf(items: readonly Item[]): number {
  return sum(items, ({ message }) => messageTokens(message));
}

export function isNote({ kind }: Item): boolean {
  return kind in OPENINGS;
}

/** What a compaction leaves in the place of items, of which `last` is the newest. */
export function note(kind: NoteKind, text: string, { id, turn }: Item): Item {
  return { id, turn, kind, message: { role: "user", text: `<${kind}>\n${OPENINGS[kind]}\n\n${text}\n</${kind}>` } };
}

/** Where the part starts that the model has yet to answer. */
export function unansweredStart(items: readonly Item[]): number {
  const last = items.findLastIndex((item) => item.kind === "reply" || isNote(item));
  const message = items[last]?.message;
  return message?.role === "assistant" && (message.reply.calls.length || message.reply.stop === "aborted")
    ? last
    : last + 1;
}

/** Where the longest tail of at most `tokens` starts. It parts no call from its result, and holds no note. */
export function tailStart(items: readonly Item[], tokens: number): number {
  let [start, left] = [items.length, tokens];
  for (let index = items.length - 1; index >= 0; index--) {
    const item = items[index] as Item;
    left -= messageTokens(item.message);
    if (left < 0 || isNote(item)) break;
    if (item.kind !== "result") start = index;
  }
  return start;
}

/** Leaves of each result its two ends. The user's answers stay whole. */
export function trimResults(items: readonly Item[]): Item[] {
  const answers = answerIds(items);
  return items.map((item) => {
    const { message } = item;
    if (message.role !== "tool" || answers.has(item.id)) return item;
    const text = cutToTokens(message.text, DIGEST_TOKENS, TRIMMED);
    if (text === message.text && !message.images) return item;
    return {
      ...item,
      message: { ...message, text: message.images ? `${text}\n[Its images were removed.]` : text, images: undefined },
    };
  });
}

/** Takes the calls, results and reminders out of the turns before `turn`, leaving what was said. */
export function dropCalls(items: readonly Item[], turn: number): Item[] {
  const answers = answerIds(items);
  const left: Item[] = [];
  for (const item of items) {
    const { message, kind } = item;
    if (item.turn >= turn || answers.has(item.id) || kind === "prompt" || isNote(item)) left.push(item);
    else if (message.role === "assistant" && message.reply.text.trim()) {
      // Services want the two sides to take turns.
      const before = left.at(-1)?.message;
      const opening = before?.role === "assistant" && left.pop() ? `${before.reply.text}\n\n` : "";
      const reply = { text: opening + message.reply.text, reasoning: "", calls: [], stop: "done" as const };
      left.push({ ...item, message: { role: "assistant", reply } });
    }
  }
  return left;
}

/** The ids of the replies that asked the user something. */
function answerIds(items: readonly Item[]): Set<number> {
  const asks = ({ message }: Item): boolean =>
    message.role === "assistant" && message.reply.calls.some(({ name }) => name === "ask_user");
  return new Set(items.filter(asks).map(({ id }) => id));
}

/** The to-do list, and the plans that `items` no longer hold. Older plans give way where `tokens` is too few. */
export function carriedText({ todos, plans }: Facts, items: readonly Item[], tokens: number): string {
  const replies = items.flatMap(({ message }) => (message.role === "assistant" ? [message.reply] : []));
  const parts = todos.length ? [`Your to-do list, as of this compaction:\n${JSON.stringify(todos)}`] : [];
  const lost = plans.filter((plan) => !replies.some(({ text }) => text.includes(plan.text)));
  for (const [age, { text, answer }] of lost.toReversed().entries()) {
    const part = `You proposed this plan:\n${text}\n\nThe user answered:\n${answer}`;
    if (!age || textTokens([part, ...parts].join()) <= tokens) parts.unshift(part);
  }
  return parts.join("\n\n");
}
