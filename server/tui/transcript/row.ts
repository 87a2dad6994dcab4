import { tabCells } from "../screen/width.ts";
import type { Style, Theme } from "../theme.ts";
import { cellsOf, spaces } from "./cells.ts";

/** Text in one style. */
export interface Span {
  text: string;
  style?: Style;
  /** Where it leads, if it is part of a link. */
  link?: string;
}

export type RowAction = { kind: "copy"; text: string } | { kind: "diagram"; source: string };

/** One line on screen. It keeps its content apart from its decoration, so that a selection copies only the content. */
export interface Row {
  /** Styled decoration on the left, `indent` cells wide. */
  lead: string;
  indent: number;
  /** Printable, and without line breaks. */
  spans: Span[];
  /** Styled decoration on the right. */
  trail?: string;
  /** The column that it is drawn to, if that is not where its spans end. */
  end?: number;
  /** The background of the spans. */
  fill?: Style;
  /** It carries on the line of the row above. */
  continues?: boolean;
  /** The spaces at its end that wrapping took out. */
  spill?: string;
  /** The part of `lead` that belongs in a copy, such as a list's number. */
  marker?: string;
  /** Rules and labels, which a copy leaves out. */
  ornament?: boolean;
  /** The lead holds `SPINNER`. */
  spins?: boolean;
  /** A click between these columns asks for the action. */
  button?: { from: number; to: number; action: RowAction };
  /** The source of the heading that begins here. */
  heading?: string;
}

/** Stands in for the spinner, so that a running card is not laid out again for every turn of it. */
export const SPINNER = "\0";

/** What layout depends on besides the content. */
export interface Look {
  width: number;
  theme: Theme;
  /** Called when a renderer that was missing has loaded. */
  onLoaded(): void;
  /** If this is set, code far down a block is drawn plain at first. It is called when the colours are ready. */
  onColoured?(): void;
  /** Code is not coloured. */
  isPlain?: boolean;
  /** Whether a link to this address can be followed in place, so that the address need not be shown. */
  follows?(href: string): boolean;
}

/** The unit of layout and of caching: a piece of a block, small enough to lay out within a frame. */
export type Part = (look: Look) => Row[];

/** The columns left of a block's text, where its mark goes. */
export const MARGIN = 2;
/** The right edge of prose, code and diffs in a wide window. It leaves 120 columns for code beside its line numbers. */
export const MEASURE = 132;

export function measured(part: Part): Part {
  return (look: Look): Row[] => part({ ...look, width: Math.min(look.width, MEASURE) });
}

/** What a click in this column of the row asks for. */
export function actionAt({ button }: Row, column: number): RowAction | undefined {
  return button && column >= button.from && column < button.to ? button.action : undefined;
}

export function ornament(lead: string, end?: number): Row {
  return { lead, indent: 0, spans: [], ornament: true, end };
}

export const blank: Part = (): Row[] => [{ lead: "", indent: 0, spans: [] }];

/** Marks the first row as the rest of a line that was cut in two, if it is. */
export function continuing(rows: Row[], continues: boolean): Row[] {
  if (continues && rows[0]) rows[0].continues = true;
  return rows;
}

export function textOf(spans: readonly Span[]): string {
  let text = "";
  for (const span of spans) text += span.text;
  return text;
}

export function sliceSpans(spans: readonly Span[], from: number, to: number): Span[] {
  const slice: Span[] = [];
  let offset = 0;
  for (const { text, style, link } of spans) {
    if (offset >= to) break;
    const piece = text.slice(Math.max(0, from - offset), to - offset);
    if (piece) slice.push({ text: piece, style, link });
    offset += text.length;
  }
  return slice;
}

/** The spans, with `style` around what lies between two offsets. */
export function restyled(spans: readonly Span[], from: number, to: number, style: Style): Span[] {
  const inside = sliceSpans(spans, from, to).map((span) => ({ ...span, style: combine(style, span.style) }));
  return [...sliceSpans(spans, 0, from), ...inside, ...sliceSpans(spans, to, Number.POSITIVE_INFINITY)];
}

export function combine(outer: Style | undefined, inner: Style | undefined): Style | undefined {
  return outer && inner ? (text: string): string => outer(inner(text)) : (outer ?? inner);
}

export function paint(row: Row): string {
  let body = "";
  let before = "";
  for (const { text, style } of row.spans) {
    let shown = text;
    if (text.includes("\t")) {
      const start = before;
      shown = text.replace(/\t/g, (_, at: number) => spaces(tabCells(cellsOf(start + text.slice(0, at)))));
    }
    before += text;
    body += style ? style(shown) : shown;
  }
  return row.lead + (row.fill && body ? row.fill(body) : body) + (row.trail ?? "");
}

/** Gives the rows a background that reaches to column `width`. */
export function filled(rows: Row[], fill: Style, width: number): Row[] {
  for (const row of rows) {
    row.fill = fill;
    row.end = width;
    row.trail = fill(spaces(width - row.indent - cellsOf(textOf(row.spans))));
  }
  return rows;
}
