import type { Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Theme } from "../theme.ts";
import { padded, rowWidth, span, spread } from "../views/pieces.ts";
import { share } from "./share.ts";
import type { Section } from "./tab.ts";

/** The cells on the right of each row, for the marks of a list that goes on. */
export const MARK_CELLS = 2;

interface Place {
  section: number;
  index: number;
}

/** One tab's sections on screen: how far each is scrolled, and which row the keyboard is at. */
export class Lists {
  #sections: Section[] = [];
  /** By section. One that has none follows its anchor. */
  readonly #tops = new Map<number, number>();
  #cursor: Place | undefined;
  /** Where each section was last drawn. `end` is the row after its last. */
  #drawn: { end: number; top: number; rows: number }[] = [];

  get canChoose(): boolean {
    return this.#choosable.length > 0;
  }

  /** Exactly `height` rows. */
  render(sections: Section[], width: number, height: number, hasKeyboard: boolean, theme: Theme): Row[] {
    this.#sections = sections;
    if (!hasKeyboard) this.#cursor = undefined;
    else if (!this.#holds(this.#cursor)) this.#cursor = this.#home();
    const first = sections.findIndex(({ length }) => length > 0);
    const heads = sections.map(({ title, note = "", length }, at): Row[] => {
      const right = [span(note, theme.fg.faint)];
      const heading = spread(
        [span(clip(title ?? "", width - MARK_CELLS - rowWidth(right)), theme.fg.muted, theme.bold)],
        right,
        width - MARK_CELLS,
      );
      return length ? [...(at > first ? [[]] : []), ...(title ? [heading] : [])] : [];
    });
    const wishes = sections.map(({ length }) => length);
    const heights = share(wishes, height - heads.flat().length);
    const rows: Row[] = [];
    this.#drawn = sections.map((section, at) => {
      const count = heights[at] ?? 0;
      const top = this.#topOf(section, at, count);
      rows.push(...(heads[at] ?? []));
      for (let index = top; index < top + count; index++) {
        const isLast = index === top + count - 1;
        const mark = index === top && top > 0 ? " ↑" : isLast && index < section.length - 1 ? " ↓" : "  ";
        const isAt = this.#cursor?.section === at && this.#cursor.index === index;
        const row = spread(section.row(index), [span(mark, theme.fg.scrollbar)], width).map((piece) => ({
          ...piece,
          click: piece.click ?? ((): void => section.choose?.(index)),
          style: isAt ? theme.bg.userMessage : piece.style,
        }));
        // The mark is for terminals without colours.
        rows.push(isAt ? [...row.slice(0, -1), { ...span(" ‹", theme.fg.primary), style: theme.bg.userMessage }] : row);
      }
      return { end: rows.length, top, rows: count };
    });
    return padded(rows, height);
  }

  /** Scrolls the section that is drawn at row `y`. */
  scrollAt(y: number, lines: number): void {
    const at = this.#drawn.findIndex(({ end }) => y < end);
    this.#cursor = undefined;
    this.#scroll(at < 0 ? this.#drawn.findLastIndex(({ rows }) => rows > 0) : at, lines);
  }

  /** Moves the cursor, from the end of one list on to the next. With nothing to choose, it scrolls. */
  move(steps: number): void {
    const cursor = this.#cursor;
    if (!cursor) {
      for (const at of this.#sections.keys()) this.#scroll(at, steps);
      return;
    }
    const index = Math.max(0, Math.min(cursor.index + steps, this.#lengthOf(cursor.section) - 1));
    const section =
      steps < 0
        ? this.#choosable.findLast((at) => at < cursor.section)
        : this.#choosable.find((at) => at > cursor.section);
    if (index !== cursor.index) cursor.index = index;
    else if (section !== undefined) this.#cursor = { section, index: steps < 0 ? this.#lengthOf(section) - 1 : 0 };
    // At the very end, what cannot be chosen comes into view.
    else for (const [at, { choose }] of this.#sections.entries()) if (!choose) this.#scroll(at, steps);
  }

  choose(): void {
    if (this.#cursor) this.#sections[this.#cursor.section]?.choose?.(this.#cursor.index);
  }

  get #choosable(): number[] {
    return this.#sections.flatMap(({ choose, length }, at) => (choose && length ? [at] : []));
  }

  #lengthOf(section: number): number {
    return this.#sections[section]?.length ?? 0;
  }

  #holds(place: Place | undefined): boolean {
    return place !== undefined && place.index < this.#lengthOf(place.section);
  }

  #home(): Place | undefined {
    const [section] = this.#choosable;
    if (section === undefined) return undefined;
    const index = this.#tops.get(section) ?? this.#sections[section]?.anchor ?? 0;
    return { section, index: Math.min(index, this.#lengthOf(section) - 1) };
  }

  #scroll(section: number, lines: number): void {
    const drawn = this.#drawn[section];
    if (!drawn) return;
    drawn.top = Math.max(0, Math.min(drawn.top + lines, this.#lengthOf(section) - drawn.rows));
    this.#tops.set(section, drawn.top);
  }

  #topOf({ length, anchor = 0 }: Section, at: number, rows: number): number {
    const within = (top: number): number => Math.max(0, Math.min(top, length - rows));
    const resting = within(anchor - (rows >> 1));
    let top = within(this.#tops.get(at) ?? resting);
    if (this.#cursor?.section === at)
      top = within(Math.min(Math.max(top, this.#cursor.index - rows + 1), this.#cursor.index));
    if (top === resting) this.#tops.delete(at);
    else this.#tops.set(at, top);
    return top;
  }
}
