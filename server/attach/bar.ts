import { sliceByColumn, visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import { printableLine } from "../base/printable.ts";
import { CSI, PLAIN } from "../serve/screen/style.ts";

// More than any window shows, and little enough to measure on every frame.
const MAX_LENGTH = 2000;

/** A row in reverse video, with `left` cut short to make room for `right`. */
export function barRow(left: string, right: string, width: number): string {
  const end = sliceByColumn(` ${right} `, 0, width, true);
  const room = width - visibleWidth(end);
  const whole = ` ${printableLine(left.slice(0, MAX_LENGTH))}`;
  const start =
    visibleWidth(whole) > room && room > 0
      ? `${sliceByColumn(whole, 0, room - 1, true)}…`
      : sliceByColumn(whole, 0, room, true);
  return `${CSI}0;7m${start}${" ".repeat(Math.max(0, room - visibleWidth(start)))}${end}${PLAIN}`;
}

/** The end of what is being typed, or a dim `hint`, and the column of the cursor. */
export function fieldRow(text: string, hint: string, width: number): { row: string; cursorX: number } {
  const line = printableLine(text.slice(-MAX_LENGTH).replaceAll("\n", "↵"));
  const room = Math.max(1, width - 4);
  const tail = sliceByColumn(line, Math.max(0, visibleWidth(line) - room), room, true);
  const shown = tail || `${CSI}2m${sliceByColumn(hint, 0, room, true)}`;
  return { row: `${PLAIN} ❯ ${shown}${PLAIN}${CSI}K`, cursorX: 3 + visibleWidth(tail) };
}
