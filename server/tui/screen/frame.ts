import type { Style } from "../theme.ts";

/** A stretch of a row. Its text may hold SGR codes and OSC 8 links, and is cut or padded to `width` cells. */
export interface Piece {
  text: string;
  width: number;
  /** Applies to the padding too. */
  style?: Style;
  /** `x` counts from the piece's first cell. */
  click?: (x: number) => void;
  /** Takes the wheel from whatever else would scroll. */
  wheel?: (lines: number) => void;
}

export type Row = Piece[];

export interface Point {
  x: number;
  y: number;
}

/** Rows, and the caret if it is in one of them. */
export interface Block {
  rows: Row[];
  caret?: Point;
}

export interface Frame extends Block {
  width: number;
  /** The rows whose content tends to move up or down as one. What lies past `width` in them stays put. */
  scrolling: { top: number; height: number; width?: number };
}

/** Blocks, one under another. The first caret wins. */
export function stack(...blocks: Block[]): Block {
  const whole: Block = { rows: [] };
  for (const { rows, caret } of blocks) {
    if (caret) whole.caret ??= { x: caret.x, y: caret.y + whole.rows.length };
    whole.rows.push(...rows);
  }
  return whole;
}

export const DOUBLE_CLICK_MS = 400;

/** The piece at a point, and how many cells into it that is. */
export function pieceAt({ rows }: Block, { x, y }: Point): { piece?: Piece; offset: number } {
  let offset = x;
  for (const piece of rows[y] ?? []) {
    if (offset < piece.width) return { piece, offset };
    offset -= piece.width;
  }
  return { offset };
}

/** Runs the action of the piece at a point, if it has one. */
export function clickAt(block: Block, point: Point): boolean {
  const { piece, offset } = pieceAt(block, point);
  piece?.click?.(offset);
  return piece?.click !== undefined;
}
