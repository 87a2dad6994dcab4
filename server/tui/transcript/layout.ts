import { KiB } from "../../../shared/limits.ts";
import { letKeysIn } from "../../base/paced.ts";
import type { Block, Marker, Writing } from "./blocks.ts";
import { withCopyButton } from "./copy-button.ts";
import { foldHeader } from "./fold-header.ts";
import type { Fold } from "./folds.ts";
import { lazy } from "./lazy.ts";
import type { MarkdownReader } from "./markdown/reader.ts";
import { isMarker, markerParts } from "./markers.ts";
import { blank, type Look, type Part, type Row } from "./row.ts";
import { needsGap, partsOf } from "./views.ts";

/** A row's place. Within a block, part -1 is the gap above it, with the header of a fold that starts there. */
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

export function shifted<Place extends { block: number }>(place: Place, blocks: number): Place {
  return { ...place, block: place.block + blocks };
}

/** Reading more than this could hold up a frame. A longer reply is shown as its source, which needs no parsing. */
export const LONGEST_MARKDOWN = 256 * KiB;
/** A longer reply that comes whole, as in a resumed session, is read between frames if it can wait. */
const LONGEST_AT_ONCE = 64 * KiB;
/** More blocks or parts than the tallest screen shows. */
const CACHE_SIZE = 600;

export const markdown = lazy(async () => {
  const module = await import("./markdown/reader.ts");
  setImmediate(module.warmUp);
  return module;
});

/** The parts of long replies, which a search or a fold would otherwise have to read again. */
const longReplies = new WeakMap<Writing, readonly Part[]>();
const beingRead = new WeakSet<Writing>();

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

/** How much of each block shows. */
export interface Shape {
  isExpanded(index: number): boolean;
  foldAt?(index: number): Fold | undefined;
  isOpen?(fold: Fold): boolean;
}

/** The blocks as rows. Rows are made only as they are walked over, so no total height is ever known. */
export class Layout {
  /** While this is set, a long reply may stand as its source. A place in that is of no use once it has been read. */
  isHasty = false;
  #look: Look;
  readonly #blocks: readonly (Block | Marker)[];
  readonly #shape: Shape;
  readonly #parts = new Recent<Block | Marker | Fold, readonly Part[]>();
  #rows = new Recent<Part, Row[]>();
  #stream: MarkdownReader | undefined;

  constructor(blocks: readonly (Block | Marker)[], look: Look, shape: Shape) {
    this.#blocks = blocks;
    this.#look = look;
    this.#shape = shape;
  }

  get look(): Look {
    return this.#look;
  }

  /** Parts do not depend on the look, so nothing is parsed again. */
  restyle(change: Partial<Look>): void {
    this.#look = { ...this.#look, ...change };
    this.forgetRows();
  }

  forgetRows(): void {
    this.#rows = new Recent();
  }

  /** Just past the last row. */
  get end(): Position {
    return { block: this.#blocks.length, part: -1, row: 0 };
  }

  /** The rows from `from` on. */
  *down(from: Position): Generator<PlacedRow> {
    let { block, part, row: index } = from;
    for (; block < this.#blocks.length; block = this.#closedAt(block)?.end ?? block + 1, part = -1, index = 0) {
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
    for (; block >= 0; block = this.#closedAt(block - 1)?.start ?? block - 1, part = last) {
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

  partCount(block: number): number {
    return this.#partsOf(block).length;
  }

  #closedAt(index: number): Fold | undefined {
    const fold = this.#shape.foldAt?.(index);
    return fold && !this.#shape.isOpen?.(fold) ? fold : undefined;
  }

  #rowsOf(index: number, part: Part | undefined): Row[] {
    const shown = part ?? this.#above(index);
    return shown ? this.#rows.get(shown, () => shown(this.look)) : [];
  }

  #above(index: number): Part | undefined {
    const [fold, closed] = [this.#shape.foldAt?.(index), this.#closedAt(index)];
    if (fold?.start !== index) return !closed && this.#hasGap(index) ? blank : undefined;
    return this.#parts.get(fold, () => {
      const header = foldHeader(this.#blocks.slice(fold.start, fold.end), !closed);
      return [(look: Look): Row[] => [...(index ? blank(look) : []), ...header(look)]];
    })[0];
  }

  #hasGap(index: number): boolean {
    const [above, block] = [this.#blocks[index - 1], this.#blocks[index]];
    return !!above && !!block && (isMarker(above) || isMarker(block) || needsGap(above, block));
  }

  #partsOf(index: number): readonly Part[] {
    const block = this.#blocks[index];
    if (!block || this.#closedAt(index)) return [];
    if (isMarker(block)) return this.#parts.get(block, () => markerParts(block, this.#shape.isExpanded(index)));
    if (this.isHasty && block.kind === "text" && this.#readsLater(block)) return partsOf(block, false);
    const formatted = (): readonly Part[] | undefined => (block.kind === "text" ? this.#markdown(block) : undefined);
    const make = (): readonly Part[] =>
      withCopyButton(block, formatted() ?? partsOf(block, this.#shape.isExpanded(index)));
    // Every delta makes a new block, and keeping those would keep every length of the text.
    return "streaming" in block && block.streaming ? make() : this.#parts.get(block, make);
  }

  #readsLater(block: Writing): boolean {
    const { text, streaming } = block;
    if (streaming || text.length <= LONGEST_AT_ONCE || text.length > LONGEST_MARKDOWN) return false;
    const module =
      longReplies.has(block) || this.#stream?.leadsTo(text, true) ? undefined : markdown(this.look.onLoaded);
    if (!module || beingRead.has(block)) return !!module;
    beingRead.add(block);
    void letKeysIn().then(async () => {
      longReplies.set(block, await new module.MarkdownReader().readPaced(text));
      this.look.onColoured?.();
    });
    return true;
  }

  #markdown(block: Writing): readonly Part[] | undefined {
    const { text, streaming } = block;
    const known = longReplies.get(block);
    if (known) return known;
    const module = text.length > LONGEST_MARKDOWN ? undefined : markdown(this.look.onLoaded);
    if (!module) return undefined;
    const begun = this.#stream?.leadsTo(text, !streaming) ? this.#stream : undefined;
    const reader = begun ?? new module.MarkdownReader();
    if (streaming) this.#stream = reader;
    else if (begun) this.#stream = undefined;
    const parts = reader.read(text, !streaming);
    if (!streaming && text.length > LONGEST_MARKDOWN / 8) longReplies.set(block, parts);
    return parts;
  }
}
