import type { Change } from "./changes.ts";
import type { Point } from "./frame.ts";
import { changePen, type Pen, PLAIN } from "./pen.ts";

// From this many blanks on, erasing them and moving past takes fewer bytes than writing them.
const MIN_ERASE_CELLS = 12;

/** Spells changes in a terminal's language. It follows the cursor and the pen, so that it need not repeat them. */
export class Writer {
  width = 0;
  /** The caret may take the foreground of the blank under it, so its row is written exactly. */
  caret: Point | undefined;
  #pen: Pen = PLAIN;
  #x = 0;
  /** Unset when the terminal's cursor could be anywhere. */
  #y: number | undefined;
  #showsCaret: boolean | undefined;
  #output = "";

  loseCursor(): void {
    this.#y = undefined;
  }

  /** Positive is up. */
  scroll(top: number, height: number, shift: number): void {
    this.#output += `\x1b[${top + 1};${top + height}r\x1b[${Math.abs(shift)}${shift > 0 ? "S" : "T"}\x1b[r`;
    this.loseCursor();
  }

  write(change: Change, to: number = change.to): void {
    const { run, x, y, from } = change;
    const { kind, text, pen } = run;
    const cells = to - from;
    this.#moveTo(from, y);
    if (kind !== "blank" || y === this.caret?.y) this.#use(pen);
    else this.#use({ fg: this.#pen.fg, bg: pen.bg, marks: 0, link: "" });
    if (kind === "blank" && cells >= MIN_ERASE_CELLS) {
      this.#output += `\x1b[${cells}X`;
      return;
    }
    // Erasing first covers a terminal that draws it narrower.
    if (kind === "doubtful") this.#output += `\x1b[${cells}X`;
    this.#output += kind === "narrow" ? text.slice(from - x, to - x) : text || " ".repeat(cells);
    this.#x = to;
    if (kind === "doubtful" || to >= this.width) this.loseCursor();
  }

  /** All since the last call, to be shown at once. */
  finish(): string {
    const { caret } = this;
    if (this.#pen.link) this.#use({ ...this.#pen, link: "" });
    if (caret) this.#moveTo(caret.x, caret.y);
    if (this.#showsCaret !== !!caret) this.#output += caret ? "\x1b[?25h" : "\x1b[?25l";
    this.#showsCaret = !!caret;
    const output = this.#output;
    this.#output = "";
    return output && `\x1b[?2026h${output}\x1b[?2026l`;
  }

  #moveTo(x: number, y: number): void {
    if (this.#y !== y) this.#output += `\x1b[${y + 1};${x + 1}H`;
    else if (this.#x !== x) this.#output += `\x1b[${x + 1}G`;
    this.#x = x;
    this.#y = y;
  }

  #use(pen: Pen): void {
    if (pen !== this.#pen) this.#output += changePen(this.#pen, pen);
    this.#pen = pen;
  }
}
