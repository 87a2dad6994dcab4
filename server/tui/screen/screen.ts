import type { Style } from "../theme.ts";
import { type Cell, toCells } from "./cells.ts";
import type { Frame, Point, Row } from "./frame.ts";
import { changePen, type Pen, PLAIN, penOf, samePen } from "./pen.ts";
import type { Veil } from "./veil.ts";
import { isDoubtful } from "./width.ts";

// From this many blanks on, erasing them and moving past takes fewer bytes than writing them.
const MIN_ERASE_CELLS = 12;

function sameRow(a: Row | undefined, b: Row | undefined): boolean {
  if (!a || !b || a.length !== b.length) return false;
  return a.every(({ text, width, style }, i) => text === b[i]?.text && width === b[i].width && style === b[i].style);
}

/** The pieces that start within the first `width` cells, and the rest. */
function halves(row: Row, width: number): [Row, Row] {
  let [count, x] = [0, 0];
  while (count < row.length && x < width) x += row[count++]?.width ?? 0;
  return [row.slice(0, count), row.slice(count)];
}

function sameCell(a: Cell | undefined, b: Cell | undefined): boolean {
  return a !== undefined && b !== undefined && a.text === b.text && samePen(a.pen, b.pen);
}

/** Remembers what the terminal shows, and turns each frame into the bytes that change it. */
export class Screen {
  veil: Veil | undefined;
  #shown: ({ row: Row; cells: Cell[] } | undefined)[] = [];
  #ground: Pen = PLAIN;
  #pen: Pen = PLAIN;
  /** Unset when the terminal's cursor could be anywhere. */
  #cursor: Point | undefined;
  #cursorVisible: boolean | undefined;
  #output = "";

  /** Sets the colours of unstyled text. */
  setGround(style: Style): void {
    this.#ground = penOf(style, PLAIN);
    this.forget();
  }

  /** Makes the next frame write every cell, as it must after a resize. */
  forget(): void {
    this.#shown = [];
    this.#cursor = undefined;
  }

  draw(frame: Frame): string {
    this.#output = "";
    if (this.veil?.refresh()) this.forget();
    this.#scroll(frame);
    frame.rows.forEach((row, y) => {
      const before = this.#shown[y];
      if (sameRow(row, before?.row)) return;
      const bare = toCells(row, frame.width, this.#ground);
      const cells = this.veil?.cover(bare) ?? bare;
      this.#drawRow(y, cells, before?.cells ?? []);
      this.#shown[y] = { row, cells };
    });
    this.#usePen({ ...this.#pen, link: "" });
    if (frame.caret) this.#moveTo(frame.caret.x, frame.caret.y);
    const visible = frame.caret !== undefined;
    if (visible !== this.#cursorVisible) this.#output += visible ? "\x1b[?25h" : "\x1b[?25l";
    this.#cursorVisible = visible;
    return this.#output && `\x1b[?2026h${this.#output}\x1b[?2026l`;
  }

  /** Has the terminal move the scrolling rows itself, if that leaves less to write. */
  #scroll({ rows, scrolling: { top, height, width = Number.POSITIVE_INFINITY } }: Frame): void {
    const before = this.#shown.slice(top, top + height);
    if (before.length < height) return;
    const was = before.map((old) => old && halves(old.row, width));
    const now = rows.slice(top, top + height).map((row) => halves(row, width));
    const size = (row: Row): number => row.reduce((sum, { text }) => sum + text.length, 0);
    const kept = (y: number, shift: number, side: 0 | 1): number => {
      const half = now[y]?.[side] ?? [];
      return sameRow(half, was[y + shift]?.[side]) ? size(half) : 0;
    };
    const saving = (shift: number): number => now.reduce((sum, _, y) => sum + kept(y, shift, 0) + kept(y, shift, 1), 0);
    // Each changed row nominates the shift that would bring its text from where it was.
    const shifts = new Set(
      now.flatMap(([left], y) =>
        sameRow(left, was[y]?.[0]) ? [] : was.findIndex((old) => sameRow(left, old?.[0])) - y,
      ),
    );
    if (shifts.size === 0) return;
    let best = { shift: 0, saved: saving(0) };
    for (const shift of shifts) {
      const saved = saving(shift);
      if (saved > best.saved) best = { shift, saved };
    }
    const { shift } = best;
    if (shift === 0) return;
    this.#output += `\x1b[${top + 1};${top + height}r\x1b[${Math.abs(shift)}${shift > 0 ? "S" : "T"}\x1b[r`;
    this.#cursor = undefined;
    for (let y = 0; y < height; y++) this.#shown[top + y] = before[y + shift];
  }

  #drawRow(y: number, cells: Cell[], before: Cell[]): void {
    // A terminal may draw a doubtful cluster wider than we think, so nothing to the right of one can be trusted.
    let trusted = true;
    for (let x = 0, width = 1; x < cells.length; x += width) {
      const cell = cells[x];
      for (width = 1; cells[x + width]?.text === ""; ) width++;
      if (!cell || (trusted && sameCell(cell, before[x]))) continue;
      this.#moveTo(x, y);
      this.#usePen(cell.pen);
      if (isDoubtful(before[x]?.text ?? "")) trusted = false;
      if (isDoubtful(cell.text)) {
        // Erasing first covers a terminal that draws it narrower.
        this.#output += `\x1b[${width}X${cell.text}`;
        this.#cursor = undefined;
        trusted = false;
        continue;
      }
      if (cell.text === " " && cell.pen.marks === 0 && !cell.pen.link) {
        while (sameCell(cell, cells[x + width])) width++;
        while (trusted && sameCell(cell, before[x + width - 1])) width--;
        if (width >= MIN_ERASE_CELLS) {
          this.#output += `\x1b[${width}X`;
          continue;
        }
      }
      this.#output += cell.text === " " ? " ".repeat(width) : cell.text;
      this.#cursor = x + width < cells.length ? { x: x + width, y } : undefined;
    }
  }

  #moveTo(x: number, y: number): void {
    if (this.#cursor?.y !== y) this.#output += `\x1b[${y + 1};${x + 1}H`;
    else if (this.#cursor.x !== x) this.#output += `\x1b[${x + 1}G`;
    this.#cursor = { x, y };
  }

  #usePen(pen: Pen): void {
    this.#output += changePen(this.#pen, pen);
    this.#pen = pen;
  }
}
