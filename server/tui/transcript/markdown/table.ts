import type { Links } from "marked";
import { printable } from "../../../base/printable.ts";
import { cellsOf, spaces } from "../cells.ts";
import { type Look, ornament, type Row, type Span, textOf } from "../row.ts";
import { wrap } from "../wrap.ts";
import { inlineSpans } from "./inline.ts";
import { FLUSH } from "./leaves.ts";

export interface Table {
  header: string[];
  /** The cells of the line under the header, whose colons say how each column is aligned. */
  delimiters: string[];
  /** The first rows. They alone set the column widths, so the rest never move what is above them. */
  sample: string[][];
}

const GAP = 3;
const LEAST_COLUMN = 10;

/** With more bars than `columns` allows for, those in code and formulas are taken as text. No cell is ever dropped. */
export function splitCells(line: string, columns = Number.POSITIVE_INFINITY): string[] {
  const inner = line.trim().replace(/^\||(?<!\\)\|$/g, "");
  const split = (text: string): string[] => text.split(/(?<!\\)\|/);
  const escaped = (text: string): string => split(text).join("\\|");
  let cells = split(inner);
  if (cells.length > columns) cells = split(inner.replace(/`[^`]+`|\$[^\s$][^$]*(?<=\S)\$/g, escaped));
  if (cells.length > columns) cells = [...cells.slice(0, columns - 1), cells.slice(columns - 1).join("|")];
  return cells.map((cell) => cell.trim().replaceAll("\\|", "|").replaceAll("\t", " "));
}

/** Narrows the widest columns until the table fits. Undefined if that leaves them too narrow to read. */
function columnWidths(lines: Span[][][], room: number): number[] | undefined {
  const widest = (cell: Span[] = []): number => Math.max(...printable(textOf(cell)).split("\n").map(cellsOf));
  const natural = (lines[0] ?? []).map((_, column) => Math.max(1, ...lines.map((cells) => widest(cells[column]))));
  for (let most = Math.min(room, Math.max(LEAST_COLUMN, ...natural)); most >= LEAST_COLUMN; most--) {
    const widths = natural.map((width) => Math.min(width, most));
    if (widths.reduce((sum, width) => sum + width + GAP, -GAP) <= room) return widths;
  }
  return undefined;
}

function gridRows(cells: Span[][], widths: number[], delimiters: string[]): Row[] {
  const columns = widths.map((width, column) => wrap(cells[column] ?? [], width, FLUSH));
  return Array.from({ length: Math.max(...columns.map((rows) => rows.length)) }, (_, line) => {
    const spans = columns.flatMap((rows, column) => {
      const content = rows[line]?.spans ?? [];
      const slack = (widths[column] ?? 0) - cellsOf(textOf(content));
      const delimiter = delimiters[column] ?? "";
      const before = delimiter.endsWith(":") ? Math.floor(slack / (delimiter.startsWith(":") ? 2 : 1)) : 0;
      return [{ text: spaces(before) }, ...content, { text: spaces(slack - before + GAP) }];
    });
    while (spans.at(-1)?.text.trim() === "") spans.pop();
    return { lead: "", indent: 0, spans };
  });
}

/** The header and the sample, or else the `later` rows. A table that is too wide becomes a list of records. */
export function tableRows(table: Table, later: string[][] | undefined, links: Links, look: Look): Row[] {
  const { width, theme } = look;
  const format = (cells: string[]): Span[][] =>
    table.header.map((_, column) => inlineSpans(cells[column] ?? "", links, look));
  const header = table.header.map((cell) => inlineSpans(cell, links, look, theme.bold));
  const sample = table.sample.map(format);
  const body = later?.map(format) ?? sample;
  const widths = columnWidths([header, ...sample], width);
  const line = (lengths: number[]): Row =>
    ornament(theme.fg.border(lengths.map((length) => "─".repeat(length)).join(spaces(GAP))));
  if (!widths) {
    const field = (cell: Span[], column: number): Row[] =>
      wrap([...(header[column] ?? []), { text: ": " }, ...cell], width, FLUSH);
    if (!body.length) return header.flatMap((cell) => wrap(cell, width, FLUSH));
    return body.flatMap((cells, index) => [...(index || later ? [line([width])] : []), ...cells.flatMap(field)]);
  }
  const records = body.map((cells) => gridRows(cells, widths, table.delimiters));
  // Where many cells wrap, only a gap shows where one record ends.
  const airy = records.filter((rows) => rows.length > 1).length * 3 > records.length;
  const rows = records.flatMap((rows, index) => (airy && (index || later) ? [ornament(""), ...rows] : rows));
  return later ? rows : [...gridRows(header, widths, table.delimiters), line(widths), ...rows];
}
