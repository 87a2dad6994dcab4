import type { Row } from "../screen/frame.ts";
import type { Style, Theme } from "../theme.ts";
import { words } from "../words.ts";
import { button, onClick } from "./pieces.ts";

export function isPageKey(key: string | undefined): key is "pageUp" | "pageDown" {
  return key === "pageUp" || key === "pageDown";
}

/** How far an arrow or a page key moves. 0 for any other key. */
export function stepsOf(key: string, pageRows: number): number {
  const rows = isPageKey(key) ? pageRows : key === "up" || key === "down" ? 1 : 0;
  return key === "up" || key === "pageUp" ? -rows : rows;
}

export function within(index: number, length: number): number {
  return Math.max(0, Math.min(index, length - 1));
}

/** The first row to show: as near `top` as keeps `index` in view. */
export function topFor(top: number, index: number, rows: number, length: number): number {
  return Math.max(0, Math.min(Math.max(top, index - rows + 1), index, length - rows));
}

/** For a list beside something else that scrolls: over its rows, each notch of the wheel is a step. */
export function onWheel(rows: Row[], step: (by: number) => void): Row[] {
  const wheel = (lines: number): void => step(Math.sign(lines));
  return rows.map((row) => row.map((piece) => ({ ...piece, wheel })));
}

/** Which of a dialog's rows are in view. `top` may stray past either end until the next `fit`. */
export class Scroll {
  top = 0;
  #pageRows = 1;
  #length = 0;

  get end(): number {
    return this.top + this.#pageRows;
  }

  get below(): number {
    return Math.max(0, this.#length - this.end);
  }

  get overflows(): boolean {
    return this.#length > this.#pageRows;
  }

  /** False for a key that does not scroll. */
  press(key: string): boolean {
    const lines = stepsOf(key, this.#pageRows);
    this.top += lines;
    return lines !== 0;
  }

  fit(length: number, room: number): void {
    [this.#length, this.#pageRows] = [length, Math.max(0, room)];
    this.top = Math.max(0, Math.min(this.top, length - this.#pageRows));
  }

  show(rows: Row[], room: number): Row[] {
    this.fit(rows.length, room);
    return rows.slice(this.top, this.end);
  }

  /** A button for the lower border, while there is more to see. */
  more(colour: Style, theme: Theme): Row {
    if (!this.below) return [];
    return onClick([button(words.approval.below(this.below), colour, true, theme)], () => this.press("pageDown"));
  }
}
