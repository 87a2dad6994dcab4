import { clusterAt, fit } from "../screen/width.ts";
import type { Style } from "../theme.ts";
import { compare, type Layout, type PlacedRow, type Position } from "./layout.ts";
import { type Row, restyled, sliceSpans, textOf } from "./row.ts";

/** A character in a row's text. Index -1 is the row's gutter. */
export interface Point extends Position {
  index: number;
}

/** Both ends are included, and either may come first. */
export type Selection = [Point, Point];

export function pointAt({ at, row }: PlacedRow, column: number): Point {
  return { ...at, index: column < row.indent ? -1 : fit(textOf(row.spans), 0, column - row.indent).end };
}

/** The word, path or address around a point. */
export function wordAt(placed: PlacedRow, column: number): Selection | undefined {
  const { index } = pointAt(placed, column);
  for (const word of textOf(placed.row.spans).matchAll(
    /[\p{L}\p{N}\p{M}_~/@$-]+(?:[.:?=&#%+]+[\p{L}\p{N}\p{M}_~/@$-]+)*/gu,
  )) {
    const end = word.index + word[0].length;
    if (index < word.index || index >= end) continue;
    return [
      { ...placed.at, index: word.index },
      { ...placed.at, index: end - 1 },
    ];
  }
  return undefined;
}

function ordered([a, b]: Selection): Selection {
  return (compare(a, b) || a.index - b.index) <= 0 ? [a, b] : [b, a];
}

/** The selected range of a row's text. */
function rangeIn({ at, row }: PlacedRow, selection: Selection): [from: number, to: number] | undefined {
  const [first, last] = ordered(selection);
  if (row.ornament || compare(at, first) < 0 || compare(at, last) > 0) return undefined;
  const text = textOf(row.spans);
  const from = compare(at, first) ? -1 : first.index;
  if (compare(at, last)) return [from, text.length];
  return [from, last.index < 0 ? 0 : last.index + clusterAt(text, last.index).length];
}

export function withSelection(placed: PlacedRow, selection: Selection, highlight: Style): Row {
  const { row } = placed;
  const range = rangeIn(placed, selection);
  if (!range) return row;
  return { ...row, spans: restyled(row.spans, ...range, highlight) };
}

export function selectedText(layout: Layout, selection: Selection): string {
  const [first, last] = ordered(selection);
  let text = "";
  let above: Row | undefined;
  for (const placed of layout.down(first)) {
    if (compare(placed.at, last) > 0) break;
    const range = rangeIn(placed, selection);
    if (!range) continue;
    const [from, to] = range;
    const { spans, continues, marker = "" } = placed.row;
    if (above) text += (above.spill ?? "") + (continues ? "" : "\n");
    text += (from < 0 && to ? marker : "") + textOf(sliceSpans(spans, from, to));
    above = placed.row;
  }
  return text;
}
