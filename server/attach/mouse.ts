import type { Xterm } from "../serve/screen/xterm.ts";
import type { Point } from "./mirror.ts";

const [MOTION, WHEEL] = [32, 64];
const WHEEL_LINES = 3;
// Past this, the old encoding needs bytes that are not text.
const MAX_OLD_COORDINATE = 95;

export interface MouseReport extends Point {
  button: number;
  released: boolean;
}

export function parseMouse(sequence: string): MouseReport | undefined {
  const [, button, column, row, final] = /^\x1b\[<(\d+);(\d+);(\d+)([Mm])$/.exec(sequence) ?? [];
  return final
    ? { button: Number(button), x: Number(column) - 1, y: Number(row) - 1, released: final === "m" }
    : undefined;
}

/** How far a turn of the wheel moves a view. Nowhere, for any other report. */
export function wheelMove({ button }: MouseReport): Point {
  const step = button & WHEEL ? (button & 1 ? WHEEL_LINES : -WHEEL_LINES) : 0;
  return button & 2 ? { x: step, y: 0 } : { x: 0, y: step };
}

/** The report as the remote program asked for it, for a window at `origin`. Empty if it wants no such report. */
export function encodeMouse({ button, released, ...point }: MouseReport, origin: Point, xterm: Xterm): string {
  if (button & MOTION && !["drag", "any"].includes(xterm.modes.mouseTrackingMode)) return "";
  const column = Math.min(origin.x + point.x + 1, xterm.cols);
  const row = Math.max(1, Math.min(origin.y + point.y + 1, xterm.rows));
  if (xterm._core.coreMouseService.activeEncoding !== "DEFAULT") {
    return `\x1b[<${button};${column};${row}${released ? "m" : "M"}`;
  }
  const values = [released ? button | 3 : button, column, row];
  return Math.max(...values) > MAX_OLD_COORDINATE ? "" : `\x1b[M${String.fromCharCode(...values.map((n) => n + 32))}`;
}
