import { printable } from "../../base/printable.ts";
import { clusterAt, fit } from "../screen/width.ts";
import { breakAt } from "../screen/wrap.ts";
import { cellsOf, spaces } from "./cells.ts";
import { type Row, type Span, sliceSpans, textOf } from "./row.ts";

/** The decoration left of wrapped text: `first` on its first row, `rest` below. Both are `cells` wide. */
export interface Gutter {
  first: string;
  rest: string;
  cells: number;
}

export function indentBy(cells: number): Gutter {
  return { first: spaces(cells), rest: spaces(cells), cells };
}

/** Breaks text into rows that end by column `width`. Every text on screen passes here or `clip`, and is made printable. */
export function wrap(source: readonly Span[], width: number, gutter: Gutter): Row[] {
  const spans = source.map(({ text, style, link }) => ({ text: printable(text.toWellFormed()), style, link }));
  const room = Math.max(1, width - gutter.cells);
  const rows: Row[] = [];
  let offset = 0;
  for (const line of textOf(spans).split("\n")) {
    let start = 0;
    do {
      const [end, next] = breakAt(line, start, room);
      const tooWide = end === start && line !== "";
      const shown = tooWide ? [{ text: "…" }] : sliceSpans(spans, offset + start, offset + end);
      const lead = rows.length ? gutter.rest : gutter.first;
      rows.push({
        lead,
        indent: gutter.cells,
        spans: shown,
        continues: start > 0,
        spill: tooWide ? "" : line.slice(end, next),
      });
      start = next;
    } while (start < line.length);
    offset += line.length + 1;
  }
  return rows;
}

/** What a window of `width` cells, from column `left`, shows of a printable line. */
export function crop(spans: readonly Span[], left: number, width: number): Span[] {
  const text = textOf(spans);
  const hidden = fit(text, 0, left);
  // Half of a wide character is drawn as a space.
  const halved = hidden.cells < left ? clusterAt(text, hidden.end) : "";
  const [from, pad] = [hidden.end + halved.length, halved ? hidden.cells + cellsOf(halved) - left : 0];
  return [{ text: spaces(pad) }, ...sliceSpans(spans, from, fit(text, from, width - pad).end)];
}
