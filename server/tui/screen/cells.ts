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

/** About a screenful of different pieces. */
const KEPT_PIECES = 300;

/** By text. Most pieces of a row that has changed or moved were drawn a moment ago. */
const kept = new Map<string, { style: Piece["style"]; ground: Pen; cells: Cell[] }>();

function cellsOf({ text, style }: Piece, width: number, ground: Pen): Cell[] {
  const cells: Cell[] = [];
  const base = style ? penOf(style, ground) : ground;
  let pen = base;
  const parts: (string | undefined)[] = text.split(STYLE_OR_LINK);
  pieces: for (let index = 0; index < parts.length; index += 3) {
    const part = parts[index];
    for (const cluster of part
      ? clusters(
          printable(part)
            .replace(/[\t\n]/g, " ")
            .toWellFormed(),
        )
      : []) {
      const taken = widthOf(cluster);
      if (cells.length + taken > width) break pieces;
      for (let cell = 0; cell < taken; cell++) cells.push({ text: cell === 0 ? cluster : "", pen });
    }
    const parameters = parts[index + 1];
    const link = parts[index + 2];
    if (parameters !== undefined) pen = applySgr(pen, parameters, base);
    if (link !== undefined) pen = { ...pen, link };
  }
  return cells.concat(Array(width - cells.length).fill({ text: " ", pen: base }));
}

function recentCellsOf(piece: Piece, width: number, ground: Pen): Cell[] {
  const { text, style } = piece;
  const known = kept.get(text);
  if (known?.cells.length === width && known.style === style && known.ground === ground) return known.cells;
  const cells = cellsOf(piece, width, ground);
  if (kept.size >= KEPT_PIECES) kept.clear();
  kept.set(text, { style, ground, cells });
  return cells;
}

/** Exactly `width` cells. This is the last line of defence: no control character survives it. */
export function toCells(row: Row, width: number, ground: Pen): Cell[] {
  const parts: Cell[][] = [];
  let room = width;
  for (const piece of row.concat({ text: "", width })) {
    const taken = Math.max(0, Math.min(room, Math.ceil(piece.width)));
    if (taken > 0) parts.push(recentCellsOf(piece, taken, ground));
    room -= taken;
  }
  return ([] as Cell[]).concat(...parts);
}
