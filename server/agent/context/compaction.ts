import { join } from "node:path";
import { IcodeError, toProblem } from "../../base/problem.ts";
import type { Item } from "../../sessions/entries/context.ts";
import type { EntryOf, NewEntry } from "../../sessions/entries.ts";
import type { Scope } from "../scope.ts";
import { commitAndErase } from "./erase.ts";
import { carriedText, dropCalls, isNote, note, tailStart, tokensOf, trimResults, unansweredStart } from "./items.ts";
import type { Reading } from "./meter.ts";
import { passageOf } from "./record.ts";
import { SideAsker } from "./side.ts";
import { LEAST_SQUEEZED_TOKENS, squeeze } from "./squeeze.ts";
import { cutToTokens, messageTokens, sum } from "./tokens.ts";

export type Order =
  /** After an `overflow` the estimate is known to be wrong, so even what seems to fit may be cut down. */
  | { reason: "budget" | "overflow" }
  | { reason: "user"; instruction: string }
  /** The model has written the summary itself. */
  | { reason: "agent"; throughTurn: number; summary: string };

/** Shares of the room that the conversation has. */
const SHARE = {
  /** A step that gets this low is the last. With less to spare, compactions would follow each other closely. */
  target: 0.55,
  tail: 0.4,
  /** A part that takes less is not worth a request, nor the loss of its detail. */
  negligible: 0.1,
  note: 0.25,
  prompts: 0.25,
  /** What is cut down to fit leaves this much for the next steps. */
  squeezed: 0.7,
};
const LEAST_ROOM = 500;
const WORDS = { least: 150, most: 1500, tokensOfRoomForEach: 10 };

const SUMMARY = `Summarise the conversation so far, for an agent that will go on with nothing else to go by. Give the user's \
goals and standing wishes, decisions and their reasons, the files that matter, what was found and done, and what is open.`;
const LAST_WORDS = `Your work so far on the present task is about to leave your context. Write the notes that you will need to \
finish it: what is done, what you found, which files you changed, what failed and why, and the next step.`;
const MANNER = "Take in any earlier summary or notes. Keep paths, names and error texts exact. Call no tool.";

/** One compaction. Nothing changes until its single entry is saved, so a failure or a crash loses nothing. */
export class Compaction {
  readonly #scope: Scope;
  readonly #reading: Reading;
  readonly #order: Order;
  readonly #signal: AbortSignal;
  readonly #asker: SideAsker;
  readonly #items: readonly Item[];
  /** What the budget leaves for messages, in estimated tokens. */
  readonly #limit: number;
  /** The same, or less: whatever the cause, the conversation is too large as it is. */
  readonly #room: number;
  readonly #written: Pick<EntryOf<"compaction">, "summary" | "lastWords"> = {};

  constructor(scope: Scope, reading: Reading, order: Order, signal: AbortSignal) {
    [this.#scope, this.#reading, this.#order, this.#signal] = [scope, reading, order, signal];
    this.#asker = new SideAsker(scope, { kind: "compacting" }, signal);
    this.#items = scope.journal.history.items;
    this.#limit = Math.max(LEAST_ROOM, scope.context.budget.input / reading.scale - reading.fixed);
    this.#room = Math.min(this.#limit, tokensOf(this.#items));
  }

  /** Resolves with whether there was anything to do. */
  async run(): Promise<boolean> {
    const cut = this.#cut();
    const [old, tail] = [this.#items.slice(0, cut), this.#items.slice(cut)];
    const folded = await this.#fold(old, tail).catch((error) => {
      this.#signal.throwIfAborted();
      const { message, detail } = toProblem(error);
      throw new IcodeError(
        "compaction_failed",
        `The conversation could not be compacted, and is kept whole. ${message}`,
        detail,
      );
    });
    const items = this.#fit(folded === old ? this.#items : this.#joined(folded, tail));
    if (items.length === this.#items.length && items.every((item, i) => item === this.#items[i])) return false;
    this.#signal.throwIfAborted();
    this.#commit(items, old, tail);
    return true;
  }

  /** Where the tail starts. */
  #cut(): number {
    const [items, order] = [this.#items, this.#order];
    if (order.reason === "agent") return items.findLastIndex(({ turn }) => turn <= order.throughTurn) + 1;
    const wanted = this.#scope.context.budget.keepRecent / this.#reading.scale;
    const start = tailStart(items, Math.min(wanted, this.#room * SHARE.tail));
    const unanswered = unansweredStart(items);
    // A reply cannot be cut down as results and prompts can.
    const least = sum(items.slice(unanswered), ({ kind, message }) =>
      Math.min(messageTokens(message), kind === "reply" ? Number.POSITIVE_INFINITY : LEAST_SQUEEZED_TOKENS),
    );
    return least > this.#limit * SHARE.target ? start : Math.min(start, unanswered);
  }

  /** What takes the place of `old`: the result of the first step that makes enough room. */
  async #fold(all: Item[], tail: Item[]): Promise<Item[]> {
    const [order, { settings, journal }] = [this.#order, this.#scope];
    const old = all.filter(({ kind }) => kind !== "carried");
    const last = old.at(-1);
    if (!last || (order.reason !== "agent" && old.every(isNote))) return all;
    if (order.reason === "agent") return [this.#note("summary", order.summary, last)];
    const isEnough = (items: Item[]): boolean =>
      order.reason !== "user" && tokensOf(this.#joined(items, tail)) <= this.#room * SHARE.target;

    // What is trimmed can be looked up later only if the raw history is kept.
    if (settings["context.keep_raw_history"]) {
      const trimmed = trimResults(old);
      const spoken = dropCalls(trimmed, (tail[0] ?? last).turn);
      const light = [trimmed, spoken].find(isEnough);
      if (light) return light;
    }

    const { turn, turns } = journal.history.facts;
    const isCurrent = (item: Item): boolean => turn !== "done" && item.turn === turns;
    let [finished, current] = [old.filter((item) => !isCurrent(item)), old.filter(isCurrent)];
    const isWorthIt = (items: Item[]): boolean =>
      order.reason === "user" || tokensOf(items) >= this.#room * SHARE.negligible;
    if (!finished.every(isNote) && isWorthIt(finished)) finished = [await this.#write("summary", finished)];
    if (current.some(({ kind }) => kind === "reply") && isWorthIt(current) && !isEnough([...finished, ...current])) {
      const prompts = current.filter(({ kind }) => kind === "prompt");
      const lastWords = await this.#write("last_words", old);
      current = [...squeeze(prompts, "prompt", this.#limit * SHARE.prompts, this.#outputDir), lastWords];
    }
    const folded = [...finished, ...current];
    return folded.every((item, i) => item === old[i]) ? all : folded;
  }

  /** Has the model write a note on `items`, which are the start of the conversation. */
  async #write(kind: "summary" | "last_words", items: Item[]): Promise<Item> {
    const [order, { kit, context }, { fixed, used }] = [this.#order, this.#scope, this.#reading];
    const last = items.at(-1) as Item;
    const { last_words_template: supplement, last_words_max_output_tokens: most } = kit.agent.compaction;
    const isSummary = kind === "summary";
    const maxOutputTokens = Math.min(context.budget.quarter, isSummary ? Number.POSITIVE_INFINITY : most);
    const fitting = Math.max(WORDS.least, this.#room / WORDS.tokensOfRoomForEach);
    const words = Math.round(Math.min(WORDS.most, fitting, maxOutputTokens / 2));
    const wishes = [!isSummary && supplement, order.reason === "user" && order.instruction].filter(Boolean);
    const task = `${isSummary ? SUMMARY : LAST_WORDS} ${MANNER} Write at most ${words} words.`;
    const sent = this.#items.slice(0, this.#items.indexOf(last) + 1);
    const tokens = (used * (fixed + tokensOf(sent))) / (fixed + tokensOf(this.#items));
    const text = await this.#asker.ask({
      text: [task, ...wishes.map((wish) => `The user adds: ${wish}`)].join("\n\n"),
      passages: () => items.map(({ message }) => passageOf(message)),
      prefix: { messages: sent.map(({ message }) => message), tokens },
      maxOutputTokens,
    });
    return this.#note(kind, text, last);
  }

  #note(kind: "summary" | "last_words", whole: string, last: Item): Item {
    const text = cutToTokens(this.#scope.options.secrets.mask(whole), this.#limit * SHARE.note);
    this.#written[kind === "summary" ? "summary" : "lastWords"] = text;
    return note(kind, text, last);
  }

  #joined(folded: Item[], tail: Item[]): Item[] {
    const [items, last] = [[...folded, ...tail], folded.at(-1)];
    const text = carriedText(this.#scope.journal.history.facts, items, this.#limit * SHARE.note);
    if (!text || !last) return items;
    // After a fold by the model, the tail can hold what an earlier compaction carried.
    const rest = tail.filter(({ kind }) => kind !== "carried");
    return [...folded, note("carried", cutToTokens(text, this.#limit * SHARE.tail), last), ...rest];
  }

  /** The last resort, for results and prompts that are too large even though they are recent. */
  #fit(items: readonly Item[]): readonly Item[] {
    const isOverflow = this.#order.reason === "overflow";
    const most = isOverflow ? Math.max(LEAST_ROOM, this.#room * SHARE.squeezed) : this.#limit;
    if (tokensOf(items) <= most) return items;
    const goal = isOverflow ? most : most * SHARE.squeezed;
    const shorter = squeeze(items, "result", goal, this.#outputDir);
    return tokensOf(shorter) <= most ? shorter : squeeze(shorter, "prompt", goal, this.#outputDir);
  }

  get #outputDir(): string {
    return join(this.#scope.folder, "output");
  }

  #commit(items: readonly Item[], old: Item[], tail: Item[]): void {
    const { journal, settings, emit } = this.#scope;
    const { used, fixed, scale } = this.#reading;
    const facts = structuredClone(journal.history.facts);
    facts.compactions++;
    const keptId = tail[0]?.id ?? (journal.log.tip ?? 0) + 1;
    const { id: fromId = keptId, turn: fromTurn = facts.turns } = old.find((item) => !isNote(item)) ?? {};
    const entry: NewEntry & { type: "compaction" } = {
      type: "compaction",
      span: { fromId, keptId, fromTurn, toTurn: old.at(-1)?.turn ?? fromTurn },
      ...this.#written,
      tokensBefore: used,
      tokensAfter: Math.ceil((fixed + tokensOf(items)) * scale),
      erased: !settings["context.keep_raw_history"] && old.length > 0,
      setup: journal.log.setup,
      facts,
      items: [...items],
    };
    if (entry.erased) commitAndErase(this.#scope, entry);
    else journal.commit(entry);

    if (items.some((item) => item.kind === "prompt" && item.id >= keptId && !tail.includes(item))) {
      const message =
        "Your message does not fit the model's context. It was sent the start and the end, and can read the rest from a file.";
      emit({ type: "warning", problem: { code: "prompt_shortened", message } });
    }
  }
}
