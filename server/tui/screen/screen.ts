import type { Style } from "../theme.ts";
import { type Cell, toCells } from "./cells.ts";
import type { Frame, Point, Row } from "./frame.ts";
import { changePen, type Pen, PLAIN, penOf, samePen } from "./pen.ts";
import type { Veil } from "./veil.ts";
import { isDoubtful } from "./width.ts";

// From this many blanks on, erasing them and moving past takes fewer bytes than writing them.
const MIN_ERASE_CELLS = 12;

// When fewer rows than this have changed, scrolling could save too little to be worth looking into.
const MIN_SCROLLED_ROWS = 3;

function sameRow(a: Row, b: Row | undefined): boolean {
  if (a === b) return true;
  if (a.length !== b?.length) return false;
  for (let index = 0; index < a.length; index++) {
    const one = a[index];
    const other = b[index];
    if (one?.text !== other?.text || one?.width !== other?.width || one?.style !== other?.style) return false;
  }
  return true;
}

/** The text of the pieces that start within the first `width` cells, and that of the rest. */
function halves(row: Row, width: number): { left: string; right: string } {
  const texts = { left: "", right: "" };
  let x = 0;
  for (const piece of row) {
    texts[x < width ? "left" : "right"] += piece.text;
    x += piece.width;
  }
  return texts;
}

function sameCell(a: Cell | undefined, b: Cell | undefined): boolean {
  return a !== undefined && b !== undefined && (a === b || (a.text === b.text && samePen(a.pen, b.pen)));
}

function isBlank({ text, pen }: Cell): boolean {
  return text === " " && pen.marks === 0 && !pen.link;
}

/** A blank shows only its background, and changes of colour are most of a frame's bytes. */
function looksSame(a: Cell | undefined, b: Cell | undefined): boolean {
  return sameCell(a, b) || (!!a && !!b && isBlank(a) && isBlank(b) && a.pen.bg === b.pen.bg);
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
  /** The caret may take the foreground of the blank under it, so this row is drawn exactly. */
  #caretRow: number | undefined;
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
    const changes = (): boolean[] => frame.rows.map((row, y) => !sameRow(row, this.#shown[y]?.row));
    let changed = changes();
    if (this.#scroll(frame, changed)) changed = changes();
    if (frame.caret && frame.caret.y !== this.#caretRow) this.#shown[frame.caret.y] = undefined;
    this.#caretRow = frame.caret?.y;
    frame.rows.forEach((row, y) => {
      const old = this.#shown[y];
      if (old && !changed[y]) {
        old.row = row;
        return;
      }
      const bare = toCells(row, frame.width, this.#ground);
      const cells = this.veil?.cover(bare) ?? bare;
      this.#drawRow(y, cells, old?.cells ?? []);
      this.#shown[y] = { row, cells };
    });
    this.#usePen({ ...this.#pen, link: "" });
    if (frame.caret) this.#moveTo(frame.caret.x, frame.caret.y);
    const visible = frame.caret !== undefined;
    if (visible !== this.#cursorVisible) this.#output += visible ? "\x1b[?25h" : "\x1b[?25l";
    this.#cursorVisible = visible;
    return this.#output && `\x1b[?2026h${this.#output}\x1b[?2026l`;
  }

  /** Has the terminal move the scrolling rows itself, if that leaves less to write. Says whether it did. */
  #scroll({ rows, scrolling: { top, height, width = Number.POSITIVE_INFINITY } }: Frame, changed: boolean[]): boolean {
    if (changed.slice(top, top + height).filter(Boolean).length < MIN_SCROLLED_ROWS) return false;
    const before = this.#shown.slice(top, top + height);
    if (before.length < height) return false;
    const was = before.map((old) => old && halves(old.row, width));
    const now = rows.slice(top, top + height).map((row) => halves(row, width));
    const saving = (shift: number): number =>
      now.reduce((sum, { left, right }, y) => {
        const old = was[y + shift];
        return sum + (left === old?.left ? left.length : 0) + (right === old?.right ? right.length : 0);
      }, 0);
    // Each changed row nominates the shift that would bring its text from where it was.
    const places = new Map(was.map((old, y) => [old?.left, y]));
    const shifts = new Set(now.map(({ left }, y) => (left === was[y]?.left ? 0 : (places.get(left) ?? y) - y)));
    let best = { shift: 0, saved: saving(0) };
    for (const shift of shifts) {
      const saved = saving(shift);
      if (saved > best.saved) best = { shift, saved };
    }
    const { shift } = best;
    if (shift === 0) return false;
    this.#output += `\x1b[${top + 1};${top + height}r\x1b[${Math.abs(shift)}${shift > 0 ? "S" : "T"}\x1b[r`;
    this.#cursor = undefined;
    for (let y = 0; y < height; y++) this.#shown[top + y] = before[y + shift];
    if (this.#caretRow !== undefined && this.#caretRow >= top && this.#caretRow < top + height)
      this.#caretRow = undefined;
    return true;
  }

  #drawRow(y: number, cells: Cell[], before: Cell[]): void {
    // A terminal may draw a doubtful cluster wider than we think, so nothing to the right of one can be trusted.
    let trusted = true;
    const isExact = y === this.#caretRow;
    const same = isExact ? sameCell : looksSame;
    for (let x = 0, width = 1; x < cells.length; x += width) {
      const cell = cells[x];
      width = 1;
      if (!cell?.text || (trusted && same(cell, before[x]))) continue;
      while (cells[x + width]?.text === "") width++;
      // The space between two words is shorter than a move.
      if (this.#cursor?.y === y && this.#cursor.x === x - 1 && same(cells[x - 1], { text: " ", pen: this.#pen })) {
        this.#output += " ";
      } else this.#moveTo(x, y);
      this.#usePen(!isExact && isBlank(cell) ? { ...cell.pen, fg: this.#pen.fg } : cell.pen);
      if (isDoubtful(before[x]?.text ?? "")) trusted = false;
      if (isDoubtful(cell.text)) {
        // Erasing first covers a terminal that draws it narrower.
        this.#output += `\x1b[${width}X${cell.text}`;
        this.#cursor = undefined;
        trusted = false;
        continue;
      }
      if (isBlank(cell)) {
        while (same(cell, cells[x + width])) width++;
        while (trusted && same(cell, before[x + width - 1])) width--;
        if (width >= MIN_ERASE_CELLS) {
          this.#output += `\x1b[${width}X`;
          this.#cursor = { x, y };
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
    if (pen === this.#pen) return;
    this.#output += changePen(this.#pen, pen);
    this.#pen = pen;
  }
}
