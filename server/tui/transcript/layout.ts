import { KiB } from "../../../shared/limits.ts";
import type { Block, Marker, Writing } from "./blocks.ts";
import { withCopyButton } from "./copy-button.ts";
import { lazy } from "./lazy.ts";
import type { MarkdownReader } from "./markdown/reader.ts";
import { isMarker, markerParts } from "./markers.ts";
import { blank, type Look, type Part, type Row } from "./row.ts";
import { needsGap, partsOf } from "./views.ts";

/** A row's place. Within a block, part -1 is the gap above it. */
export interface Position {
  block: number;
  part: number;
  row: number;
}

export interface PlacedRow {
  at: Position;
  row: Row;
}

export function compare(a: Position, b: Position): number {
  return a.block - b.block || a.part - b.part || a.row - b.row;
}

export function shifted<Place extends Position>(place: Place, blocks: number): Place {
  return { ...place, block: place.block + blocks };
}

/** Reading more than this could hold up a frame. A longer reply is shown as its source, which needs no parsing. */
const LONGEST_MARKDOWN = 256 * KiB;
/** More blocks or parts than the tallest screen shows. */
const CACHE_SIZE = 600;

export const markdown = lazy(() => import("./markdown/reader.ts"));

/** Remembers what was used lately, in two generations: when the young one is full, the old one is dropped. */
class Recent<Key, Value> {
  #young = new Map<Key, Value>();
  #old = new Map<Key, Value>();

  get(key: Key, make: () => Value): Value {
    let value = this.#young.get(key);
    if (value !== undefined) return value;
    value = this.#old.get(key) ?? make();
    if (this.#young.size >= CACHE_SIZE) [this.#old, this.#young] = [this.#young, new Map()];
    this.#young.set(key, value);
    return value;
  }
}

/** The blocks as rows. Rows are made only as they are walked over, so no total height is ever known. */
export class Layout {
  #look: Look;
  readonly #blocks: readonly (Block | Marker)[];
  readonly #isExpanded: (index: number) => boolean;
  readonly #parts = new Recent<Block | Marker, readonly Part[]>();
  #rows = new Recent<Part, Row[]>();
  #stream: MarkdownReader | undefined;

  constructor(blocks: readonly (Block | Marker)[], look: Look, isExpanded: (index: number) => boolean) {
    this.#blocks = blocks;
    this.#look = look;
    this.#isExpanded = isExpanded;
  }

  get look(): Look {
    return this.#look;
  }

  /** Parts do not depend on the look, so nothing is parsed again. */
  restyle(change: Partial<Look>): void {
    this.#look = { ...this.#look, ...change };
    this.#rows = new Recent();
  }

  /** Just past the last row. */
  get end(): Position {
    return { block: this.#blocks.length, part: -1, row: 0 };
  }

  /** The rows from `from` on. */
  *down(from: Position): Generator<PlacedRow> {
    let { block, part, row: index } = from;
    for (; block < this.#blocks.length; block++, part = -1, index = 0) {
      const parts = this.#partsOf(block);
      for (; part < parts.length; part++, index = 0) {
        const rows = this.#rowsOf(block, parts[part]);
        for (let row = rows[index]; row; row = rows[++index]) yield { at: { block, part, row: index }, row };
      }
    }
  }

  /** The rows above `from`, nearest first. */
  *up(from: Position): Generator<PlacedRow> {
    const last = Number.POSITIVE_INFINITY;
    let { block, part, row: index } = from;
    for (; block >= 0; block--, part = last) {
      const parts = this.#partsOf(block);
      if (part >= parts.length) [part, index] = [parts.length - 1, last];
      for (; part >= -1; part--, index = last) {
        const rows = this.#rowsOf(block, parts[part]);
        index = Math.min(index, rows.length) - 1;
        for (let row = rows[index]; row; row = rows[--index]) yield { at: { block, part, row: index }, row };
      }
    }
  }

  /** The rows of the part that holds this position. */
  rowsAround({ block, part }: Position): readonly Row[] {
    return this.#rowsOf(block, this.#partsOf(block)[part]);
  }

  #rowsOf(index: number, part: Part | undefined): Row[] {
    const shown = part ?? (this.#hasGap(index) ? blank : undefined);
    return shown ? this.#rows.get(shown, () => shown(this.look)) : [];
  }

  #hasGap(index: number): boolean {
    const [above, block] = [this.#blocks[index - 1], this.#blocks[index]];
    return !!above && !!block && (isMarker(above) || isMarker(block) || needsGap(above, block));
  }

  #partsOf(index: number): readonly Part[] {
    const block = this.#blocks[index];
    if (!block) return [];
    if (isMarker(block)) return this.#parts.get(block, () => markerParts(block, this.#isExpanded(index)));
    const formatted = (): readonly Part[] | undefined => (block.kind === "text" ? this.#markdown(block) : undefined);
    const make = (): readonly Part[] => withCopyButton(block, formatted() ?? partsOf(block, this.#isExpanded(index)));
    // Every delta makes a new block, and keeping those would keep every length of the text.
    return "streaming" in block && block.streaming ? make() : this.#parts.get(block, make);
  }

  #markdown({ text, streaming }: Writing): readonly Part[] | undefined {
    const module = text.length > LONGEST_MARKDOWN ? undefined : markdown(this.look.onLoaded);
    if (!module) return undefined;
    if (!streaming) return new module.MarkdownReader().read(text, true);
    if (!this.#stream?.leadsTo(text)) this.#stream = new module.MarkdownReader();
    return this.#stream.read(text, false);
  }
}
