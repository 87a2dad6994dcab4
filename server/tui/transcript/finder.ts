import escapeRegExp from "escape-string-regexp";
import type { Theme } from "../theme.ts";
import { explain } from "../words/problems.ts";
import type { Block, Marker } from "./blocks.ts";
import { type Layout, type PlacedRow, type Position, shifted } from "./layout.ts";
import type { Finding } from "./pane.ts";
import { type Row, sliceSpans, textOf } from "./row.ts";

/** What a search may take of one frame. */
const SLICE_MS = 8;
const MAX_QUERY_CHARS = 200;
const FAR = Number.POSITIVE_INFINITY;

/** A match, by its number within a part. That holds at any width, as its row would not. */
export interface Hit extends Omit<Position, "row"> {
  index: number;
}

/** All that a block could show. Laying out only the blocks whose source matches keeps a search quick. */
function sourcesOf(block: Block | Marker): (string | undefined)[] {
  if ("text" in block) return [block.text];
  if (block.kind === "notice") return Object.values(explain(block.problem));
  if (block.kind === "compaction") return [block.summary, block.lastWords];
  if (block.kind !== "tool") return [];
  const { label, live, result } = block;
  const view = result?.view;
  const changed = view?.kind === "diff" ? view.hunks.flatMap(({ lines }) => lines) : [];
  return [label.target, live, result?.text, result?.edited, view?.kind === "agent" ? view.steps : "", ...changed];
}

/** The matches in one part's rows, each as its stretch of every row that it touches. */
function matchesIn(rows: readonly Row[], pattern: RegExp): { row: number; from: number; to: number }[][] {
  let text = "";
  const starts = rows.map(({ spans, continues }, row) => {
    if (row) text += continues ? (rows[row - 1]?.spill ?? "") : "\n";
    const start = text.length;
    text += textOf(spans);
    return start;
  });
  return [...text.matchAll(pattern)].map(({ index, 0: { length } }) => {
    const first = starts.findLastIndex((start) => start <= index);
    const last = starts.findLastIndex((start) => start < index + length);
    return starts
      .slice(first, last + 1)
      .map((start, down) => ({ row: first + down, from: Math.max(0, index - start), to: index + length - start }));
  });
}

/** One query's way through the conversation. It works a little in each frame, so any length leaves the keys alive. */
export class Finder {
  hit: Hit | undefined;
  state: Finding = "searching";
  /** Whether the rows that were last marked held the hit. */
  isInView = false;
  /** Whether it has come to the first block, and waits for those before it. */
  needsEarlier = false;
  readonly #pattern: RegExp;
  /** The search goes on from here. */
  #cursor: Hit;
  #step: -1 | 1 = -1;
  /** Steps that were asked for while it was searching. */
  readonly #owed: (-1 | 1)[] = [];

  constructor(query: string, blocks: number) {
    const words = query.trim().slice(0, MAX_QUERY_CHARS).toWellFormed().split(/\s+/);
    // Markdown's marks may stand between two words in the source.
    this.#pattern = new RegExp(words.map(escapeRegExp).join("[\\s*_`~]{1,12}"), "giu");
    this.#cursor = { block: blocks - 1, part: FAR, index: FAR };
  }

  next(step: -1 | 1): void {
    if (this.state === "searching") this.#owed.push(step);
    else if (this.hit) [this.#cursor, this.#step, this.state] = [this.hit, step, "searching"];
  }

  shift(blocks: number): void {
    this.#cursor = shifted(this.#cursor, blocks);
    this.hit &&= shifted(this.hit, blocks);
  }

  /** `open` shows every block in full. Returns the next hit, once it has come to one. */
  advance(blocks: readonly (Block | Marker)[], open: Layout, hasEarlier: boolean): Hit | undefined {
    const step = this.#step;
    this.needsEarlier = false;
    for (const untilMs = performance.now() + SLICE_MS; performance.now() < untilMs; ) {
      const cursor = this.#cursor;
      const block = blocks[cursor.block];
      if (!block) {
        this.needsEarlier = step < 0 && hasEarlier;
        if (this.needsEarlier) return undefined;
        this.state = this.hit ? (step > 0 ? "last" : "first") : "none";
        this.#owed.length = 0;
        return undefined;
      }
      const isWorthIt =
        Number.isFinite(cursor.part) || sourcesOf(block).some((text = "") => text.search(this.#pattern) >= 0);
      const parts = isWorthIt ? open.partCount(cursor.block) : 0;
      const part = Math.max(0, Math.min(cursor.part, parts - 1));
      const hit = parts ? this.#nearest({ block: cursor.block, part, row: 0 }, open) : undefined;
      if (hit) {
        [this.hit, this.state] = [hit, undefined];
        const owed = this.#owed.shift();
        if (owed) this.next(owed);
        return hit;
      }
      const goesOn = part + step >= 0 && part + step < parts;
      const place = goesOn
        ? { block: cursor.block, part: part + step }
        : { block: cursor.block + step, part: -step * FAR };
      this.#cursor = { ...place, index: -step * FAR };
    }
    return undefined;
  }

  /** Where a hit starts. A narrower layout may have cut it off, and then its part has to do. */
  placeOf({ block, part, index }: Hit, layout: Layout): Position {
    const at = { block, part, row: 0 };
    return { ...at, row: matchesIn(layout.rowsAround(at), this.#pattern)[index]?.[0]?.row ?? 0 };
  }

  /** The rows with their matches marked. */
  mark(shown: PlacedRow[], layout: Layout, theme: Theme): PlacedRow[] {
    const known = new Map<readonly Row[], ReturnType<typeof matchesIn>>();
    const { hit } = this;
    this.isInView = false;
    return shown.map(({ at, row }) => {
      const rows = layout.rowsAround(at);
      const matches = known.get(rows) ?? (at.part < 0 ? [] : matchesIn(rows, this.#pattern));
      known.set(rows, matches);
      let { spans } = row;
      for (const [index, match] of matches.entries()) {
        const here = match.find((each) => each.row === at.row);
        if (!here) continue;
        const isHit = hit?.block === at.block && hit.part === at.part && hit.index === index;
        this.isInView ||= isHit;
        const style = (text: string): string =>
          isHit ? theme.inverse(theme.fg.warning(text)) : theme.underline(theme.bg.selection(text));
        const text = textOf(sliceSpans(spans, here.from, here.to));
        spans = [...sliceSpans(spans, 0, here.from), { text, style }, ...sliceSpans(spans, here.to, FAR)];
      }
      return { at, row: spans === row.spans ? row : { ...row, spans } };
    });
  }

  #nearest(at: Position, open: Layout): Hit | undefined {
    const { length } = matchesIn(open.rowsAround(at), this.#pattern);
    const next = this.#cursor.index + this.#step;
    const index = this.#step < 0 ? Math.min(next, length - 1) : Math.max(next, 0);
    return index >= 0 && index < length ? { block: at.block, part: at.part, index } : undefined;
  }
}
