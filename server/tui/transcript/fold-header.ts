import type { Role } from "../theme.ts";
import { transcript as words } from "../words/transcript.ts";
import type { Block, Marker } from "./blocks.ts";
import { cellsOf } from "./cells.ts";
import { type Look, MARGIN, MEASURE, type Part, type Row, type Span, textOf } from "./row.ts";
import { indentBy, wrap } from "./wrap.ts";

const SEPARATOR = " · ";

/** The line that stands for folded blocks: their calls by type, the lines that they changed, and their failures. */
export function foldHeader(blocks: readonly (Block | Marker)[], isOpen: boolean): Part {
  const cards = blocks.filter((block) => block.kind === "tool");
  const diffs = cards.flatMap(({ result, state }) =>
    state === "ok" && result?.view?.kind === "diff" ? [result.view] : [],
  );
  const lines = (side: "added" | "removed"): number => diffs.reduce((sum, diff) => sum + diff[side], 0);
  const inState = (wanted: string): number => cards.filter(({ state }) => state === wanted).length;
  const kinds = cards.map(({ label: { kind } }) => (kind in words.tally ? kind : "other"));

  return ({ width, theme: { fg } }: Look): Row[] => {
    const said = (amount: number, say: (amount: number) => string, role: Role): Span[] =>
      amount ? [{ text: say(amount), style: fg[role] }] : [];
    const changes = [
      ...said(lines("added"), (n) => ` +${n}`, "success"),
      ...said(lines("removed"), (n) => ` −${n}`, "error"),
    ];
    const counts = [
      ...Object.entries(words.tally).map(([kind, say]) => [
        ...said(kinds.filter((each) => each === kind).length, say, "toolGroup"),
        ...(kind === "filesystem.write" ? changes : []),
      ]),
      said(inState("failed"), words.failures, "error"),
      said(inState("declined"), words.refusals, "warning"),
    ].filter((count) => count.length > 0);
    const measure = Math.min(width, MEASURE);
    // A row ends between two counts, never between a number and its noun.
    let used = 0;
    const spans = counts.flatMap((count, index) => {
      const cells = cellsOf(textOf(count));
      const fits = index > 0 && used + SEPARATOR.length + cells <= measure;
      used = cells + (fits ? used + SEPARATOR.length : MARGIN);
      return index ? [{ text: fits ? SEPARATOR : "\n", style: fg.faint }, ...count] : count;
    });
    const gutter = { ...indentBy(MARGIN), first: `${fg.primary(isOpen ? "▾" : "▸")} ` };
    return wrap(spans, measure, gutter).map((row) => ({ ...row, ornament: true }));
  };
}
