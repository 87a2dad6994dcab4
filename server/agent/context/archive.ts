import { IcodeError } from "../../base/problem.ts";
import type { Message } from "../../models/conversation.ts";
import { type Entry, type EntryOf, startsTurn } from "../../sessions/entries.ts";
import type { Summary } from "../../tools/phrases.ts";
import type { Outcome } from "../../tools/tool.ts";
import type { Scope } from "../scope.ts";
import { type Passage, passageOf, worthiest } from "./record.ts";
import { SideAsker } from "./side.ts";
import { cutToTokens, sum } from "./tokens.ts";
import type { CompressInput, ListInput, RecallInput } from "./tools.ts";

const PAGE_LINES = 30;
const GIST_TOKENS = 40;
// Words, and each character of the scripts that have no spaces.
const TERM = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}_]{3,}/gu;
const MAX_TERMS = 40;

const numberIn = (id: string): number => Number(/\d+/.exec(id)?.[0]);
const refusal = (cause: string): IcodeError =>
  new IcodeError("no_such_context", `${cause} See list_compressed_contexts.`);

function shown(text: string, summary: Summary): Outcome {
  return { text, view: { kind: "summary", summary } };
}

/** Goes over the open session's entries, newest first, each with its turn. `visit` ends it by returning true. */
function walk({ journal }: Scope, visit: (entry: Entry, turn: number) => boolean): void {
  journal.log.read((reader) => {
    let turn = journal.history.facts.turns;
    for (const entry of reader.branch()) {
      if (visit(entry, turn)) return;
      if (startsTurn(entry)) turn--;
    }
  });
}

export function compress({ journal, context }: Scope, { marker_id, summary }: CompressInput): Outcome {
  const { items, facts } = journal.history;
  const throughTurn = numberIn(marker_id);
  if (!(throughTurn >= 1 && throughTurn < facts.turns)) {
    throw refusal(`"${marker_id}" marks no finished turn: the present one is turn_${facts.turns}.`);
  }
  if (!items.some(({ turn, kind }) => turn <= throughTurn && (kind === "prompt" || kind === "reply"))) {
    throw refusal(`The turns up to turn_${throughTurn} are compacted already.`);
  }
  if (!context.foldLater({ reason: "agent", throughTurn, summary })) throw refusal("Compress once in a reply.");
  const block = `block_${facts.compactions + 1}` as const;
  return shown(`The turns up to turn_${throughTurn} are now ${block}.`, block);
}

export function list(scope: Scope, input: ListInput): Outcome {
  const { compressed_context_id: id, turn_from = 1, turn_to = Infinity, cursor = Infinity } = input;
  const gist = (text: string): string => cutToTokens(text, GIST_TOKENS, " … ").replace(/\s+/g, " ");
  const lineFor = (entry: Entry, turn: number): string | undefined => {
    if (startsTurn(entry) && !id && turn >= turn_from && turn <= turn_to) return `turn_${turn}: ${gist(entry.text)}`;
    if (entry.type !== "compaction") return undefined;
    const { facts, span, summary, lastWords } = entry;
    if (id ? numberIn(id) !== facts.compactions : span.toTurn < turn_from || span.fromTurn > turn_to) return undefined;
    const text = [summary, lastWords].filter(Boolean).join("\n\n") || "Tool results were trimmed.";
    return `block_${facts.compactions} (turns ${span.fromTurn}-${span.toTurn}): ${id || input.full_summaries ? text : gist(text)}`;
  };
  const lines: string[] = [];
  let more = "";
  walk(scope, (entry, turn) => {
    const line = entry.id <= cursor && lineFor(entry, turn);
    if (line && lines.length === PAGE_LINES) more = `\nThere are older ones: call again with cursor ${entry.id}.`;
    else if (line) lines.push(line);
    return more !== "";
  });
  return shown((lines.join("\n") || "Nothing matches.") + more, `${lines.length} listed`);
}

export async function recall(scope: Scope, input: RecallInput, signal: AbortSignal): Promise<Outcome> {
  const { budget } = scope.context;
  const passages = originals(scope, input, budget.input / 2);
  if (!passages.length) throw refusal("Name a block by compressed_context_id, or a turn, that exists.");
  const answer = await new SideAsker(scope, { kind: "tools" }, signal).ask({
    text: `Answer from the record alone, quoting exact values. If it does not say, say so.\n\n${input.question}`,
    passages: () => passages,
    maxOutputTokens: budget.quarter,
  });
  return shown(answer, "answered");
}

/** The messages of a block or turn or, if they exceed `tokens`, those that share most words with the question. */
function originals(
  scope: Scope,
  { question, compressed_context_id: id, turn: wanted }: RecallInput,
  tokens: number,
): Passage[] {
  const terms = [...new Set(question.toLowerCase().match(TERM))].slice(0, MAX_TERMS);
  const most = scope.context.budget.quarter;
  let span: EntryOf<"compaction">["span"] | undefined;
  let [passages, held]: [Passage[], number] = [[], 0];
  const prune = (): void => {
    passages = worthiest(passages, tokens, most);
    held = sum(passages, (passage) => Math.min(passage.tokens, most));
  };
  walk(scope, (entry, turn) => {
    if (id && entry.type === "compaction" && entry.facts.compactions === numberIn(id)) span = entry.span;
    if (id ? span && entry.id < span.fromId : !wanted || turn < wanted) return true;
    const message = (id ? span && entry.id < span.keptId : turn === wanted) && messageOf(entry);
    if (!message) return false;
    const passage = passageOf(message);
    const text = passage.text.toLowerCase();
    passages.push({ ...passage, worth: terms.filter((term) => text.includes(term)).length });
    held += passage.tokens;
    if (held > 2 * tokens) prune();
    return false;
  });
  prune();
  return passages.reverse();
}

function messageOf(entry: Entry): Message | undefined {
  if (entry.type === "prompt") return { role: "user", text: entry.text };
  if (entry.type === "reply") return { role: "assistant", reply: entry.reply };
  if (entry.type !== "tool_result") return undefined;
  return { role: "tool", callId: entry.callId, text: entry.result.text, failed: entry.result.status !== "ok" };
}
