import type { Role } from "../theme.ts";
import { transcript as words } from "../words/transcript.ts";
import type { Block, Marker } from "./blocks.ts";
import { type Look, MARGIN, MEASURE, type Part, type Row } from "./row.ts";
import { indentBy, wrap } from "./wrap.ts";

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
    const said = (amount: number, say: (amount: number) => string, role: Role, lead = " · "): [string, Role][] =>
      amount
        ? [
            [lead, "faint"],
            [say(amount), role],
          ]
        : [];
    const changes = [
      ...said(lines("added"), (n) => `+${n}`, "success", " "),
      ...said(lines("removed"), (n) => `−${n}`, "error", " "),
    ];
    const [, ...pieces] = [
      ...Object.entries(words.tally).flatMap(([kind, say]) => [
        ...said(kinds.filter((each) => each === kind).length, say, "toolGroup"),
        ...(kind === "filesystem.write" ? changes : []),
      ]),
      ...said(inState("failed"), words.failures, "error"),
      ...said(inState("declined"), words.refusals, "warning"),
    ];
    const spans = pieces.map(([text, role]) => ({ text, style: fg[role] }));
    const gutter = { ...indentBy(MARGIN), first: `${fg.primary(isOpen ? "▾" : "▸")} ` };
    return wrap(spans, Math.min(width, MEASURE), gutter).map((row) => ({ ...row, ornament: true }));
  };
}
