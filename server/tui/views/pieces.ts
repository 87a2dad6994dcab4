import { printableLine } from "../../base/printable.ts";
import type { Block, Piece, Row } from "../screen/frame.ts";
import { widthOf } from "../screen/width.ts";
import { wrap } from "../screen/wrap.ts";
import type { Style, Theme } from "../theme.ts";

/** The cells that a box's borders and padding take from each row. */
export const BOX_MARGINS = 4;
/** A dialog that is any larger only puts its buttons further from what they act on. */
export const LARGEST = { width: 132, height: 46 };

/** Any text, made printable, on one line. */
export function span(text: string, ...styles: Style[]): Piece {
  const plain = printableLine(text);
  return { text: styles.reduce((styled, style) => style(styled), plain), width: widthOf(plain) };
}

export function gap(width: number): Piece {
  return { text: "", width: Math.max(0, width) };
}

/** A blank row, where there is room for one. */
export function airIf(roomy: boolean): Row[] {
  return roomy ? [[]] : [];
}

/** Exactly `height` rows. */
export function padded(rows: Row[], height: number): Row[] {
  return Array.from({ length: Math.max(0, height) }, (_, y) => rows[y] ?? []);
}

export function tickBox(isTicked: boolean | undefined): string {
  return isTicked ? "[✓]" : "[ ]";
}

export function paragraph(text: string, width: number, style: Style): Row[] {
  return wrap(text, width).map((line) => [span(line, style)]);
}

export function rowWidth(row: Row): number {
  let sum = 0;
  for (const piece of row) sum += piece.width;
  return sum;
}

export function onClick(row: Row, click: (() => void) | undefined): Row {
  return row.map(({ text, width, style }) => ({ text, width, style, click }));
}

/** Exactly `width` cells: `left`, cut short if need be, and `right` against the far edge. */
export function spread(left: Row, right: Row, width: number, fill: (width: number) => Piece = gap): Row {
  const tail = rowWidth(right) <= width ? right : [];
  let room = width - rowWidth(tail);
  const row: Row = [];
  for (const piece of left) {
    row.push(piece.width > room ? { ...piece, width: room } : piece);
    room = Math.max(0, room - piece.width);
  }
  row.push(fill(room));
  return tail.length ? row.concat(tail) : row;
}

export function centre(row: Row, width: number): Row {
  return [gap(Math.floor((width - rowWidth(row)) / 2)), ...row];
}

/** Exactly `height` rows, with a block that is `cells` wide in their middle. */
export function inMiddle({ rows, caret }: Block, cells: number, width: number, height: number): Block {
  const [left, top] = [(width - cells) >> 1, Math.max(0, (height - rows.length) >> 1)];
  return {
    rows: Array.from({ length: height }, (_, y) => [gap(left), ...(rows[y - top] ?? [])]),
    caret: caret && { x: caret.x + left, y: caret.y + top },
  };
}

/** As many of the items as fit, from the first on. */
export function joinFitting(items: Row[], separator: Piece, width: number): Row {
  const row: Row = [];
  let room = width;
  for (const item of items) {
    const more = row.length > 0 ? [separator, ...item] : item;
    room -= rowWidth(more);
    if (room < 0) break;
    row.push(...more);
  }
  return row;
}

/** A filled button when `lit`, else a quiet one. */
export function button(label: string, colour: Style, lit: boolean, theme: Theme): Piece {
  return lit ? span(` ${label} `, colour, theme.bold, theme.inverse) : span(` ${label} `, colour, theme.bg.surface);
}

export interface BoxLabels {
  title?: Row;
  topRight?: Row;
  bottomLeft?: Row;
  bottomRight?: Row;
}

/** A rounded border around `body`, with labels set into it. */
export function box(body: Block, width: number, border: Style, labels: BoxLabels = {}): Block {
  const inset = (label: Row = []): Row => (label.length > 0 ? [gap(1), ...label, gap(1)] : []);
  const rule = (cells: number): Piece => span("─".repeat(Math.max(0, cells)), border);
  const inner = Math.max(0, width - BOX_MARGINS);
  const edge = (start: string, left: Row, right: Row, end: string): Row => [
    span(start, border),
    ...spread(left, right, inner, rule),
    span(end, border),
  ];
  const [leftSide, rightSide] = [span("│ ", border), span(" │", border)];
  return {
    rows: [
      edge("╭─", inset(labels.title), inset(labels.topRight), "─╮"),
      ...body.rows.map((row) => [leftSide].concat(spread(row, [], inner), rightSide)),
      edge("╰─", inset(labels.bottomLeft), inset(labels.bottomRight), "─╯"),
    ],
    caret: body.caret && { x: body.caret.x + BOX_MARGINS / 2, y: body.caret.y + 1 },
  };
}

/** The box of a dialog that fills the screen. It is quiet, since nothing else could have the keyboard. */
export function screenBox(name: string, body: Block, width: number, theme: Theme, labels: BoxLabels = {}): Block {
  const title = [span(name, theme.fg.primary, theme.bold), ...(labels.title ?? [])];
  return box(body, width, theme.fg.border, { ...labels, title });
}
