import type { ChangedFile } from "../../../agent/undo/protocol.ts";
import { printableLine } from "../../../base/printable.ts";
import type { Piece, Row } from "../../screen/frame.ts";
import { clip } from "../../screen/width.ts";
import type { Keystroke } from "../../terminal/decoder.ts";
import type { Style, Theme } from "../../theme.ts";
import { span, spread, tickBox } from "../../views/pieces.ts";
import { undo } from "../../words/undo.ts";

export function keyOf(stroke: Keystroke): string {
  return stroke.type === "key" ? stroke.name : stroke.type === "text" && stroke.text === " " ? "space" : "";
}

/** Exactly `width` cells of any text. */
export function cell(text: string, width: number, style: Style, side?: "start" | "end"): Piece {
  return { text: style(clip(printableLine(text), width, side)), width: Math.max(0, width) };
}

/** A row of a list, marked if it is the chosen one. `pieces` have two cells less than `width`. */
export function listRow(pieces: Row, width: number, isChosen: boolean, theme: Theme): Row {
  const row = spread([span(isChosen ? "› " : "  ", theme.fg.primary), ...pieces], [], width);
  return isChosen ? row.map((piece) => ({ ...piece, style: theme.bg.userMessage })) : row;
}

export function checkbox(label: string, isTicked: boolean): string {
  return `${tickBox(isTicked)} ${label}`;
}

/** What stands in the way of undoing a file's change, if anything. */
export function caveat({ obstacle, doubt }: ChangedFile): string {
  return obstacle ? undo.cannot(undo.obstacles[obstacle]) : doubt ? undo.doubts[doubt] : "";
}
