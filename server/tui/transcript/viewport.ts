import { type Layout, type PlacedRow, type Position, shifted } from "./layout.ts";

function take(rows: Iterable<PlacedRow>, count: number): PlacedRow[] {
  const taken: PlacedRow[] = [];
  if (count > 0) for (const row of rows) if (taken.push(row) >= count) break;
  return taken;
}

/** Which rows are on screen. The position is a place in the text, so nothing above it has to be measured. */
export class Viewport {
  /** The top row, and how far into its part that was at which width. Unset while following the end. */
  #top: { at: Position; share: number; width: number } | undefined;
  /** While following in strides: the top row, until the text has filled the rows below it. */
  #resting: { at: Position; stride: number } | undefined;

  get following(): boolean {
    return !this.#top;
  }

  follow(): void {
    this.#top = undefined;
  }

  hold(layout: Layout, at: Position): void {
    this.#top = { at, share: at.row / (layout.rowsAround(at).length || 1), width: layout.look.width };
  }

  /** Holds the view so that this place has `above` rows over it. */
  bring(layout: Layout, at: Position, above: number): void {
    this.hold(layout, take(layout.up(at), above).at(-1)?.at ?? at);
  }

  /** Blocks were put before the first one, or taken from there. */
  shift(blocks: number): void {
    if (this.#top) this.#top.at = shifted(this.#top.at, blocks);
  }

  /** At the end, it moves on by at least `stride` rows at a time, leaving room for what is to come. */
  rows(layout: Layout, height: number, stride = 1): PlacedRow[] {
    if (this.#top) {
      const { at, share, width } = this.#top;
      const row = width === layout.look.width ? at.row : Math.floor(share * layout.rowsAround(at).length);
      const rows = take(layout.down({ ...at, row }), height + 1);
      if (rows.length > height) return rows.slice(0, height);
      this.follow();
    }
    const resting = stride > 1 ? this.#resting : undefined;
    const rested = resting ? take(layout.down(resting.at), height + 1) : [];
    if (resting && rested.length <= height && rested.length > height - resting.stride) return rested;
    const last = take(layout.up(layout.end), rested.length > height ? height - stride + 1 : height).reverse();
    this.#resting = last[0] && { at: last[0].at, stride };
    return last;
  }

  scrollBy(layout: Layout, height: number, lines: number): void {
    const top = this.rows(layout, height)[0]?.at;
    if (!top) return;
    const target = (lines < 0 ? take(layout.up(top), -lines) : take(layout.down(top), lines + 1)).at(-1);
    if (target) this.hold(layout, target.at);
    // Reaching the end means following it again, and the caller may ask before the next frame.
    this.rows(layout, height);
  }
}
