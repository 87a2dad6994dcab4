import { printable } from "../../base/printable.ts";
import type { Piece, Row } from "./frame.ts";
import { applySgr, type Pen, penOf } from "./pen.ts";
import { clusters, widthOf } from "./width.ts";

/** The cells that a wide cluster covers after its first have empty text. */
export interface Cell {
  text: string;
  pen: Pen;
}

// The only sequences that mean anything in a frame. Even these are parsed and written anew, never passed on.
const STYLE_OR_LINK = /\x1b\[([\d;]*)m|\x1b\]8;[^;\x00-\x1f]*;([^\x00-\x1f\x7f-\x9f]*)(?:\x07|\x1b\\)/;

function addPiece(cells: Cell[], { text, style }: Piece, end: number, ground: Pen): void {
  const base = style ? penOf(style, ground) : ground;
  let pen = base;
  const parts: (string | undefined)[] = text.split(STYLE_OR_LINK);
  pieces: for (let index = 0; index < parts.length; index += 3) {
    const plain = printable(parts[index] ?? "").replace(/[\t\n]/g, " ");
    for (const cluster of clusters(plain.toWellFormed())) {
      const width = widthOf(cluster);
      if (cells.length + width > end) break pieces;
      for (let cell = 0; cell < width; cell++) cells.push({ text: cell === 0 ? cluster : "", pen });
    }
    const [parameters, link] = [parts[index + 1], parts[index + 2]];
    if (parameters !== undefined) pen = applySgr(pen, parameters, base);
    if (link !== undefined) pen = { ...pen, link };
  }
  const blank = { text: " ", pen: base };
  while (cells.length < end) cells.push(blank);
}

/** Exactly `width` cells. This is the last line of defence: no control character survives it. */
export function toCells(row: Row, width: number, ground: Pen): Cell[] {
  const cells: Cell[] = [];
  for (const piece of [...row, { text: "", width }]) {
    addPiece(cells, piece, Math.min(width, cells.length + piece.width), ground);
  }
  return cells;
}
