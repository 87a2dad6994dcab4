import type { Style } from "../theme.ts";
import { reading } from "../words/reading.ts";
import type { Block } from "./blocks.ts";
import { cellsOf, spaces } from "./cells.ts";
import { type Look, type Part, type Row, textOf } from "./row.ts";

/** In a narrower pane the button is a sign, and in one narrower still there is none. */
const LEAST_WIDTH = { word: 72, sign: 24 };

/** The columns that a message leaves free on its right, for the button. */
export function buttonCells(width: number): number {
  return width >= LEAST_WIDTH.word ? 6 : width >= LEAST_WIDTH.sign ? 3 : 0;
}

/** `drawn` is the column that the row reaches so far. */
function addButton(row: Row, drawn: number, text: string, { width, theme }: Look, fill: Style = String): void {
  const label = width >= LEAST_WIDTH.word ? reading.copy.button : "❐";
  row.trail = (row.trail ?? "") + fill(`${spaces(width - drawn - cellsOf(label) - 1)}${theme.fg.faint(label)} `);
  row.button = { from: width - buttonCells(width), to: width, action: { kind: "copy", text } };
}

/** A prompt's parts, whose rows are filled from edge to edge, with the button set into the first row. */
function promptWithButton(parts: readonly Part[], text: string): Part[] {
  return parts.map((part, index) => (look) => {
    const [cells, fill] = [buttonCells(look.width), look.theme.bg.userMessage];
    const rows = part({ ...look, width: look.width - cells });
    for (const [y, row] of cells ? rows.entries() : []) {
      if (index || y) row.trail += fill(spaces(cells));
      else addButton(row, look.width - cells, text, look, fill);
    }
    return rows;
  });
}

/** A reply's parts, with the button beside the first row. */
function replyWithButton([first, ...rest]: readonly Part[], text: string): Part[] {
  const top: Part = (look) => {
    const most = look.width - buttonCells(look.width);
    const reach = (row: Row): number => row.end ?? row.indent + cellsOf(textOf(row.spans));
    let rows = first?.(look) ?? [];
    // Markdown leaves the room by itself. A reply that is shown as its source does not.
    if (rows[0] && reach(rows[0]) > most) rows = first?.({ ...look, width: most }) ?? [];
    if (rows[0] && most < look.width) addButton(rows[0], reach(rows[0]), text, look);
    return rows;
  };
  return [top, ...rest];
}

/** Gives a finished message a button that copies its source. Other blocks stay as they are. */
export function withCopyButton(block: Block, parts: readonly Part[]): readonly Part[] {
  if (block.kind === "prompt") return promptWithButton(parts, block.text);
  return block.kind === "text" && !block.streaming ? replyWithButton(parts, block.text) : parts;
}
