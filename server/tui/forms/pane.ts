import type { Block, Point, Row } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Theme } from "../theme.ts";
import { gap, onClick, span, spread } from "../views/pieces.ts";
import type { Control, Line } from "./line.ts";

const MARK_CELLS = 2;
// A longer field only puts its buttons further from its text.
const MAX_FIELD_CELLS = 56;
const MIN_FIELD_CELLS = 18;
const MAX_ROW_CELLS = 96;
// From this height on, fields stand a row apart, so that their grounds do not run together.
const AIRY_ROWS = 18;

export interface PaneContext {
  theme: Theme;
  /** The id of the control that has it. */
  focus: string;
  locked: boolean;
  click(control: Control, point: Point | undefined): void;
}

export interface Laid extends Block {
  /** The rows of the line with the focus, and the cell at which its controls start. */
  focused?: { top: number; end: number; x: number };
}

/** Controls side by side, in at most `width` cells. */
export function layControls(controls: Control[], width: number, room: number, context: PaneContext): Block {
  const { theme, focus, click } = context;
  const flexible = controls.filter(({ cells }) => !cells);
  let spare = width - controls.reduce((sum, { cells = 0 }) => sum + cells + 1, -1);
  const block: Block = { rows: [] };
  let x = 0;
  for (const control of controls) {
    // Of a name and its value, the value needs the more.
    const share = control === flexible.at(-1) ? spare : Math.floor(spare * 0.35);
    const cells = control.cells ?? Math.max(1, share);
    if (!control.cells) spare -= cells;
    const view = { width: cells, room, theme, focused: control.id === focus, locked: control.locked ?? context.locked };
    const { rows, caret } = control.draw(view);
    if (caret) block.caret = { x: x + caret.x, y: caret.y };
    for (const [y, row] of rows.entries()) {
      block.rows[y] ??= [gap(x)];
      let start = 0;
      for (const piece of spread(row, [], cells)) {
        const offset = start;
        block.rows[y].push({ ...piece, click: (at: number): void => click(control, { x: offset + at, y }) });
        start += piece.width;
      }
      if (control !== controls.at(-1)) block.rows[y].push(gap(1));
    }
    x += cells + 1;
  }
  return block;
}

/** Every row of the lines, with their labels in one column. */
export function layLines(lines: Line[], width: number, room: number, context: PaneContext): Laid {
  const { theme, focus, click } = context;
  const inner = Math.max(1, width - MARK_CELLS);
  const longest = lines.reduce((most, { label = "" }) => Math.max(most, widthOf(label)), 0);
  const column = Math.max(4, Math.min(longest + 2, Math.max(inner >> 1, inner - MIN_FIELD_CELLS)));
  const laid: Laid = { rows: [] };
  for (const [index, { label, controls = [], aside, draw, opens }] of lines.entries()) {
    const above = lines[index - 1];
    const isApart =
      room >= AIRY_ROWS &&
      above?.controls &&
      controls.length &&
      [...above.controls, ...controls].some(({ isBare }) => !isBare);
    if ((opens || isApart) && laid.rows.length) laid.rows.push([]);
    for (const row of draw?.(inner, theme) ?? []) laid.rows.push([gap(MARK_CELLS), ...row]);
    const [first] = controls;
    if (!first) continue;
    const focused = controls.some(({ id }) => id === focus);
    const name = span(clip(label ?? "", column - 1), ...(focused ? [theme.fg.primary, theme.bold] : [theme.fg.muted]));
    const start = label === undefined ? [] : spread([name], [], column);
    const x = MARK_CELLS + (label === undefined ? 0 : column);
    const remark = aside ? [gap(1), span(aside, theme.fg.warning)] : [];
    const free = width - x - (aside ? widthOf(aside) + 1 : 0);
    const most = first.scrollBy ? free : label === undefined ? MAX_ROW_CELLS : MAX_FIELD_CELLS;
    const { rows, caret } = layControls(controls, Math.min(free, most), room, context);
    const top = laid.rows.length;
    if (focused) laid.focused = { top, end: top + rows.length, x };
    if (caret) laid.caret = { x: x + caret.x, y: top + caret.y };
    const lead: Row = onClick([span(focused ? "› " : "  ", theme.fg.primary), ...start], () => click(first, undefined));
    for (const [y, row] of rows.entries()) laid.rows.push(y ? [gap(x), ...row] : [...lead, ...row, ...remark]);
  }
  return laid;
}

/** The part of a sheet that scrolls. */
export class Pane {
  height = 1;
  overflows = false;
  #top = 0;
  #follows = true;
  #atEnd = false;
  readonly #keepsToEnd: boolean;

  /** With `keepsToEnd` it starts at its end, and stays there as it grows unless it is scrolled away. */
  constructor(keepsToEnd: boolean) {
    this.#keepsToEnd = keepsToEnd;
    this.rewind();
  }

  rewind(): void {
    [this.#top, this.#atEnd, this.#follows] = [0, this.#keepsToEnd, true];
  }

  /** Brings the focus into view at the next frame. */
  follow(): void {
    this.#follows = true;
  }

  scrollBy(lines: number): void {
    [this.#top, this.#follows, this.#atEnd] = [this.#top + lines, false, false];
  }

  /** Exactly `height` rows of `width` cells, the last two of which are for the scroll bar. */
  view({ rows, caret, focused }: Laid, width: number, height: number, theme: Theme): Laid {
    if (focused && this.#follows) {
      // With a heading above or a button below in view too, where there is room.
      const margin = Math.max(0, Math.min(2, (height - focused.end + focused.top) >> 1));
      this.#top = Math.max(Math.min(this.#top, focused.top - margin), focused.end + margin - height);
    }
    const last = Math.max(0, rows.length - height);
    const top = this.#atEnd ? last : Math.max(0, Math.min(this.#top, last));
    [this.#top, this.height, this.overflows] = [top, height, last > 0];
    this.#atEnd = this.#keepsToEnd && top === last;
    const thumb = Math.max(1, Math.floor((height * height) / rows.length));
    const thumbTop = Math.round((top / last) * (height - thumb));
    const bar = (y: number): Row => {
      const isThumb = y >= thumbTop && y < thumbTop + thumb;
      const cell = [gap(1), span(isThumb ? "┃" : "│", theme.fg[isThumb ? "scrollbar" : "border"])];
      return onClick(cell, () => this.scrollBy(Math.round((y / Math.max(1, height - 1)) * last) - top));
    };
    const inView = caret && caret.y >= top && caret.y < top + height;
    return {
      rows: Array.from({ length: height }, (_, y) => spread(rows[top + y] ?? [], last ? bar(y) : [], width)),
      caret: inView ? { x: caret.x, y: caret.y - top } : undefined,
      focused: focused && { ...focused, top: focused.top - top, end: focused.end - top },
    };
  }
}
