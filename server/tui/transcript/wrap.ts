import { printable, printableLine } from "../../base/printable.ts";
import { clusterAt, fit, spaces } from "./cells.ts";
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

/** The most text worth trying in a row. Only characters without a width could make more fit. */
function reachOf(room: number): number {
  return Math.max(1, room) * 4 + 32;
}

/** Where a row that could hold text up to `limit` ends, and where the next one starts. */
function breakAt(line: string, start: number, limit: number, room: number): [end: number, next: number] {
  if (limit === line.length) return [limit, limit];
  const space = start + line.slice(start, limit + 1).lastIndexOf(" ");
  // Moving a very long word down would leave this row nearly empty, and it would still have to be cut.
  if (space <= start || (limit - space) * 2 > Math.max(room, 40)) return [limit, limit];
  let next = space + 1;
  while (line[next] === " ") next++;
  return [space, next];
}

/** Breaks text into rows that end by column `width`. Every text on screen passes here or `clip`, and is made printable. */
export function wrap(source: readonly Span[], width: number, gutter: Gutter): Row[] {
  const spans = source.map(({ text, style }) => ({ text: printable(text.toWellFormed()), style }));
  const room = Math.max(1, width - gutter.cells);
  const rows: Row[] = [];
  let offset = 0;
  for (const line of textOf(spans).split("\n")) {
    let start = 0;
    do {
      const limit = fit(line, start, room, reachOf(room)).end;
      const tooWide = limit === start && line !== "";
      const skip = tooWide ? start + clusterAt(line, start).length : start;
      const [end, next] = tooWide ? [skip, skip] : breakAt(line, start, limit, room);
      const shown = tooWide ? [{ text: "…" }] : sliceSpans(spans, offset + start, offset + end);
      const lead = rows.length ? gutter.rest : gutter.first;
      rows.push({ lead, indent: gutter.cells, spans: shown, continues: start > 0, spill: line.slice(end, next) });
      start = next;
    } while (start < line.length);
    offset += line.length + 1;
  }
  return rows;
}

/** The text on one line of at most `room` cells, with an ellipsis in place of what is cut from its end or its start. */
export function clip(text: string, room: number, cut: "end" | "start" = "end"): string {
  const reach = reachOf(room);
  const line = printableLine((cut === "end" ? text.slice(0, reach) : text.slice(-reach)).toWellFormed());
  if (text.length <= reach && fit(line, 0, room).end === line.length) return line;
  if (room < 1) return "";
  if (cut === "end") return `${line.slice(0, fit(line, 0, room - 1).end)}…`;
  let start = 0;
  while (fit(line, start, room - 1).end < line.length) start += clusterAt(line, start).length;
  return `…${line.slice(start)}`;
}
