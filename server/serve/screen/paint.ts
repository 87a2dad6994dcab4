import type { IBuffer, IBufferLine } from "@xterm/headless";
import { COLOUR_BITS, CSI, linkId, PLAIN, selectLink, selectStyle } from "./style.ts";
import type { Cell, Xterm } from "./xterm.ts";

/** Output that draws every line of `buffer` on an empty screen, from its top left corner. */
export function paintBuffer(xterm: Xterm, buffer: IBuffer): string {
  const lastColumn = `${CSI}${xterm.cols}G`;
  // Only overflowing a line marks the next as its continuation, which copying a long line depends on.
  const wrapBelow = `${CSI}?7h${lastColumn}xx${CSI}?7l\r${CSI}X${CSI}A${lastColumn}${CSI}X\r`;
  const cell = buffer.getNullCell() as Cell;
  let output = buffer.getLine(0)?.isWrapped ? `${wrapBelow}${CSI}M` : `${CSI}?7l`;
  for (let y = 0; y < buffer.length; y++) {
    const line = buffer.getLine(y);
    const cells = line ? paintCells(xterm, line, 0, cell) : "";
    if (y === buffer.length - 1) output += cells;
    else output += buffer.getLine(y + 1)?.isWrapped ? `${wrapBelow}${cells}\r${CSI}B` : `${cells}\r\n`;
  }
  return output;
}

/** Output that draws `line` from column `start`, where the cursor is. It expects a plain pen, and leaves one. */
export function paintCells(xterm: Xterm, line: IBufferLine, start: number, cell: Cell): string {
  let output = "";
  let [fg, bg, ext, link] = [0, 0, 0, 0];
  let cursor = start;
  let previous = "";
  for (let x = start; x < xterm.cols; ) {
    line.getCell(x, cell);
    const chars = cell.getChars();
    if (!chars && cell.isAttributeDefault()) {
      x++;
      continue;
    }
    if (cursor !== x) output += `${CSI}${x + 1}G`;
    // Neighbours that were printed apart must not join into one grapheme. Any control character prevents it.
    else if (chars > "\x7f" || previous > "\x7f") output += "\0";
    const cellExt = cell.hasExtendedAttrs() && cell.extended.ext;
    if (cell.fg !== fg || cell.bg !== bg || cellExt !== ext) output += selectStyle(cell);
    if (linkId(cell) !== link) output += selectLink(xterm, linkId(cell));
    fg = cell.fg;
    bg = cell.bg;
    ext = cellExt;
    link = linkId(cell);
    previous = chars;

    // Erasing can give a cell a background and nothing more, so any other empty cell is drawn as a space.
    if (chars || fg || bg > COLOUR_BITS) {
      output += chars || " ";
      x += chars ? cell.getWidth() || 1 : 1;
      // A cluster may not come out as wide as it was, so the next cell gets an explicit position.
      cursor = chars.length > 1 ? -1 : x;
    } else {
      cursor = x;
      while (x < xterm.cols && line.getCell(x, cell) && !cell.getChars() && cell.bg === bg && !cell.fg) x++;
      output += `${CSI}${x - cursor}X`;
    }
  }
  return output + (link ? selectLink(xterm, 0) : "") + (fg || bg ? PLAIN : "");
}
