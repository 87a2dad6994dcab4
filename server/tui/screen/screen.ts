import type { Style } from "../theme.ts";
import { type Change, findChanges } from "./changes.ts";
import type { Frame, Row } from "./frame.ts";
import { type Pen, PLAIN, penOf } from "./pen.ts";
import { blanked, type Lump, Reveal } from "./reveal.ts";
import { type Run, toRuns } from "./runs.ts";
import { bestShift } from "./shift.ts";
import type { Veil } from "./veil.ts";
import { Writer } from "./writer.ts";

// When a smaller share of the rows has changed, scrolling could save too little to be worth looking into.
const MIN_SCROLLED_SHARE = 0.25;

function sameRow(a: Row, b: Row): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) {
    const one = a[index];
    const other = b[index];
    if (one === other) continue;
    if (one?.text !== other?.text || one?.width !== other?.width || one?.style !== other?.style) return false;
  }
  return true;
}

/** Remembers what the terminal shows, and turns each frame into the bytes that change it. */
export class Screen {
  veil: Veil | undefined;
  /** As it will be once the reveal is over. */
  #shown: ({ row: Row; runs: Run[] } | undefined)[] = [];
  #ground: Pen = PLAIN;
  #reveal: Reveal | undefined;
  readonly #writer = new Writer();

  get isRevealing(): boolean {
    return this.#reveal?.isOver === false;
  }

  /** Sets the colours of unstyled text. */
  setGround(style: Style): void {
    this.#ground = penOf(style, PLAIN);
    this.forget();
  }

  /** Makes the next frame write every cell, as it must after a resize. */
  forget(): void {
    this.#shown = [];
    this.#reveal = undefined;
    this.#writer.loseCursor();
  }

  /** Most of a `lump` is left to `revealMore`. */
  draw(frame: Frame, lump?: Lump): string {
    const writer = this.#writer;
    if (this.veil?.refresh()) this.forget();
    const { caret, scrolling } = frame;
    let changed = this.#changedRows(frame);
    const shift = this.#shift(frame, changed);
    const isCaretMoved = caret && caret.y !== writer.caret?.y;
    if (shift || isCaretMoved || lump || this.#reveal?.reaches(changed)) this.#reveal?.step(writer, Infinity);
    writer.width = frame.width;
    writer.caret = caret;
    if (shift) this.#scroll(frame, shift);
    const isCaretStale = isCaretMoved || (caret && shift && isWithin(scrolling, caret.y));
    if (isCaretStale) this.#shown[caret.y] = undefined;
    if (shift || isCaretStale) changed = this.#changedRows(frame);

    const late: Change[] = [];
    for (const y of changed) {
      const row = frame.rows[y] ?? [];
      const bare = toRuns(row, frame.width, this.#ground);
      const runs = this.veil?.cover(bare) ?? bare;
      const growing = lump && y >= lump.top - 1 && isWithin(scrolling, y) ? lump : undefined;
      if (growing && y >= growing.top) this.#write(this.#replace(y, row, blanked(runs, growing, this.#ground)));
      for (const change of this.#replace(y, row, runs)) {
        if (!growing || change.from < growing.left || change.to > growing.right) writer.write(change);
        // Until text that replaces other text is whole, it would be neither.
        else if (late.push(change) && y < growing.top && !change.isOverBlanks) this.#write(late.splice(0));
      }
    }
    if (!lump) return writer.finish();
    this.#reveal = new Reveal(late, lump.steps);
    return this.revealMore();
  }

  /** The next step, or this many cells. */
  revealMore(cells?: number): string {
    this.#reveal?.step(this.#writer, cells);
    return this.#writer.finish();
  }

  #write(changes: Change[]): void {
    for (const change of changes) this.#writer.write(change);
  }

  #changedRows({ rows }: Frame): number[] {
    const changed: number[] = [];
    for (let y = 0; y < rows.length; y++) {
      const row = rows[y];
      const old = this.#shown[y];
      if (row === old?.row) continue;
      if (row && old && sameRow(row, old.row)) old.row = row;
      else changed.push(y);
    }
    return changed;
  }

  #replace(y: number, row: Row, runs: Run[]): Change[] {
    const changes = findChanges(y, runs, this.#shown[y]?.runs ?? [], y === this.#writer.caret?.y);
    this.#shown[y] = { row, runs };
    return changes;
  }

  /** How far the terminal should move the scrolling rows itself. */
  #shift({ rows, scrolling }: Frame, changed: number[]): number {
    const { top, height, width = Infinity } = scrolling;
    if (changed.filter((y) => isWithin(scrolling, y)).length <= height * MIN_SCROLLED_SHARE) return 0;
    const before = this.#shown.slice(top, top + height).map((old) => old?.row);
    return before.length < height ? 0 : bestShift(before, rows.slice(top, top + height), width);
  }

  #scroll({ width, scrolling: { top, height } }: Frame, shift: number): void {
    this.#writer.scroll(top, height, shift);
    const before = this.#shown.slice(top, top + height);
    for (let y = 0; y < height; y++) {
      const moved = before[y + shift];
      this.#shown[top + y] = moved;
      // One erasure for a new row is shorter than one for each of its gaps.
      if (!moved) this.#write(this.#replace(top + y, [], toRuns([], width, this.#ground)));
    }
  }
}

function isWithin({ top, height }: Frame["scrolling"], y: number): boolean {
  return y >= top && y < top + height;
}
