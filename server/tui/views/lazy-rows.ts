import type { Row } from "../screen/frame.ts";
import type { Scroll } from "./scroll.ts";

/** So that the count of rows below is exact for whatever nearly fits. */
const ROWS_AHEAD = 10;

/** A row, or the way to make one or more. */
export type Stretch = Row | (() => Row[]);

/** Rows that are made only as far down as they are scrolled. */
export class LazyRows {
  readonly #stretches: readonly Stretch[];
  readonly #rows: Row[] = [];
  #made = 0;

  constructor(stretches: readonly Stretch[]) {
    this.#stretches = stretches;
  }

  /** A stretch that is yet to be made counts as one row. */
  get length(): number {
    return this.#rows.length + this.#stretches.length - this.#made;
  }

  /** Those that are in view. The rows of `after` follow the last. */
  show(scroll: Scroll, room: number, after: Row[] = []): Row[] {
    for (; this.#rows.length < Math.max(0, scroll.top) + room + ROWS_AHEAD; this.#made++) {
      const stretch = this.#stretches[this.#made];
      if (!stretch) break;
      this.#rows.push(...(Array.isArray(stretch) ? [stretch] : stretch()));
    }
    scroll.fit(this.length + after.length, room);
    return this.#rows.concat(after).slice(scroll.top, scroll.end);
  }
}
