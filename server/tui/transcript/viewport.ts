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

  get following(): boolean {
    return !this.#top;
  }

  follow(): void {
    this.#top = undefined;
  }

  hold(layout: Layout, at: Position): void {
    this.#top = { at, share: at.row / (layout.rowsAround(at).length || 1), width: layout.look.width };
  }

  /** Blocks were put before the first one, or taken from there. */
  shift(blocks: number): void {
    if (this.#top) this.#top.at = shifted(this.#top.at, blocks);
  }

  rows(layout: Layout, height: number): PlacedRow[] {
    if (this.#top) {
      const { at, share, width } = this.#top;
      const row = width === layout.look.width ? at.row : Math.floor(share * layout.rowsAround(at).length);
      const rows = take(layout.down({ ...at, row }), height + 1);
      if (rows.length > height) return rows.slice(0, height);
      this.follow();
    }
    return take(layout.up(layout.end), height).reverse();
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
