import type { AgentEvent } from "../../agent/protocol.ts";
import type { Theme } from "../theme.ts";
import { Conversation } from "./blocks.ts";
import { Layout, markdown, type PlacedRow, shifted } from "./layout.ts";
import type { PaneHost, PanePointer, TranscriptPane } from "./pane.ts";
import { actionAt, paint, type Row, SPINNER } from "./row.ts";
import { type Point, pointAt, type Selection, selectedText, withSelection, wordAt } from "./selection.ts";
import { Viewport } from "./viewport.ts";

const DOUBLE_CLICK_MS = 400;
const EDGE_SCROLL_MS = 50;
/** Narrower than this, the gutters alone would not fit. */
const LEAST_WIDTH = 8;
/** Earlier turns are fetched when the top of the screen is this near the first block. */
const FETCH_MARGIN_BLOCKS = 10;
/** With more blocks than this, a compaction lets go of those before the compaction before it. */
const HELD_BLOCKS = 500;
const FOLDING = new Set<string | undefined>(["tool", "reasoning", "prompt", "compaction"]);

interface Press {
  point: Point;
  x: number;
  y: number;
  atMs: number;
  state: "held" | "dragged" | "released";
}

class Transcript implements TranscriptPane {
  readonly #host: PaneHost;
  readonly #conversation = new Conversation();
  readonly #viewport = new Viewport();
  readonly #painted = new WeakMap<Row, string>();
  #theme: Theme;
  #width = 80;
  #height = 24;
  #cachedLayout: Layout | undefined;
  /** What the last frame showed, which is what the pointer points at. */
  #shown: PlacedRow[] = [];
  #detailed = false;
  /** The blocks that a click has made the exception to `#detailed`. */
  #toggled = new Set<number>();
  /** The entry that was last asked for. */
  #fetching: number | null = null;
  #selection: Selection | undefined;
  #press: Press | undefined;
  #edgeScroll: NodeJS.Timeout | undefined;

  constructor(theme: Theme, host: PaneHost) {
    this.#theme = theme;
    this.#host = host;
  }

  get isEmpty(): boolean {
    return this.#conversation.blocks.length === 0;
  }

  get following(): boolean {
    return this.#viewport.following;
  }

  apply(event: AgentEvent): void {
    this.#conversation.apply(event);
    if (event.type === "earlier" && event.tip === this.#conversation.earlierTip) {
      this.#fetching = null;
      this.#shift(this.#conversation.prepend(event.entries));
    } else if (event.type === "entry" && event.entry.type === "compaction") this.#letGo(event.entry.erased);
    else if (event.type === "opened") {
      this.#fetching = null;
      this.#toggled.clear();
      this.#viewport.follow();
      this.#shown = [];
      this.#reflow();
    }
    // A prompt means a reply soon, and loading now keeps its first frame from showing the source.
    const prompted = event.type === "entry" && event.entry.type === "prompt";
    if (prompted) this.#deselect();
    if (prompted || (event.type === "opened" && !this.isEmpty)) markdown(this.#onLoaded);
  }

  setTheme(theme: Theme): void {
    this.#theme = theme;
    this.#layout.restyle({ theme });
  }

  render(width: number, height: number, spinner: string): string[] {
    if (width !== this.#width) {
      this.#layout.restyle({ width: Math.max(LEAST_WIDTH, width) });
      this.#deselect();
    }
    this.#width = width;
    this.#height = height;
    this.#shown = width < LEAST_WIDTH ? [] : this.#viewport.rows(this.#layout, height);
    this.#fetchEarlier();
    const lines = this.#shown.map((placed) => {
      const row = this.#selection ? withSelection(placed, this.#selection, this.#theme.bg.selection) : placed.row;
      let line = this.#painted.get(row);
      if (line === undefined) {
        line = paint(row);
        this.#painted.set(row, line);
      }
      return row.spins ? line.replace(SPINNER, spinner) : line;
    });
    while (lines.length < height) lines.push("");
    return lines;
  }

  scrollBy(lines: number): void {
    this.#viewport.scrollBy(this.#layout, this.#height, lines);
  }

  scrollToEnd(): void {
    this.#viewport.follow();
  }

  toggleDetails(): void {
    this.#detailed = !this.#detailed;
    this.#toggled.clear();
    this.#reflow();
  }

  pointer({ action, x, y }: PanePointer): void {
    clearTimeout(this.#edgeScroll);
    const press = this.#press;
    if (action === "press") this.#startPress(x, y);
    else if (!press || press.state === "released") return;
    else if (action === "drag") this.#drag(press, x, y);
    else {
      press.state = "released";
      const text = this.#selection && selectedText(this.#layout, this.#selection);
      if (text?.trim()) this.#host.copy(text);
      if (!this.#selection) this.#click(press.x, press.y);
    }
  }

  get #layout(): Layout {
    const look = { width: Math.max(LEAST_WIDTH, this.#width), theme: this.#theme, onLoaded: this.#onLoaded };
    this.#cachedLayout ??= new Layout(
      this.#conversation.blocks,
      look,
      (index) => this.#detailed !== this.#toggled.has(index),
    );
    return this.#cachedLayout;
  }

  readonly #onLoaded = (): void => {
    this.#cachedLayout = undefined;
    this.#host.redraw();
  };

  #fetchEarlier(): void {
    const tip = this.#conversation.earlierTip;
    const top = this.#shown[0]?.at.block ?? FETCH_MARGIN_BLOCKS;
    if (tip === null || tip === this.#fetching || top >= FETCH_MARGIN_BLOCKS) return;
    this.#fetching = tip;
    this.#host.send?.({ type: "load_earlier", tip });
  }

  /** After a compaction. What it `erased` from the disk leaves the screen too; the rest is then fetched again. */
  #letGo(erased: boolean): void {
    const { blocks } = this.#conversation;
    if (!erased && !(this.following && blocks.length > HELD_BLOCKS)) return;
    const last = blocks.length - 1;
    const index = erased ? last : blocks.findLastIndex(({ kind }, at) => kind === "compaction" && at < last);
    this.#viewport.follow();
    this.#deselect();
    this.#shift(this.#conversation.dropBefore(index));
  }

  /** Keeps every place on the same text after the blocks have moved. */
  #shift(blocks: number): void {
    this.#viewport.shift(blocks);
    this.#toggled = new Set([...this.#toggled].map((index) => index + blocks).filter((index) => index >= 0));
    this.#shown = this.#shown
      .map(({ at, row }) => ({ at: shifted(at, blocks), row }))
      .filter(({ at }) => at.block >= 0);
    this.#selection &&= [shifted(this.#selection[0], blocks), shifted(this.#selection[1], blocks)];
    if (this.#press) this.#press.point = shifted(this.#press.point, blocks);
  }

  #reflow(): void {
    this.#cachedLayout = undefined;
    this.#deselect();
  }

  /** For when the rows change, and places in them mean nothing any more. */
  #deselect(): void {
    this.#selection = undefined;
    this.#press = undefined;
  }

  #pointAt(x: number, y: number): Point | undefined {
    const last = this.#shown.length - 1;
    const placed = this.#shown[Math.max(0, Math.min(last, y))];
    return placed && pointAt(placed, y < 0 ? -1 : y > last ? this.#width : x);
  }

  #startPress(x: number, y: number): void {
    const [last, placed, point, atMs] = [this.#press, this.#shown[y], this.#pointAt(x, y), performance.now()];
    const double = last?.x === x && last.y === y && atMs - last.atMs < DOUBLE_CLICK_MS;
    this.#selection = double && placed && !actionAt(placed.row, x) ? wordAt(placed, x) : undefined;
    this.#press = point && { point, x, y, atMs, state: "held" };
  }

  #drag(press: Press, x: number, y: number): void {
    if (x === press.x && y === press.y && press.state === "held") return;
    press.state = "dragged";
    const beyond = y < 0 ? y : Math.max(0, y - this.#height + 1);
    if (beyond) {
      this.scrollBy(beyond);
      const top = this.#shown[0]?.row;
      this.#shown = this.#viewport.rows(this.#layout, this.#height);
      // A mouse that is held still sends nothing, so a timer keeps the text moving until it runs out.
      const again = (): void => {
        this.pointer({ action: "drag", x, y });
        this.#host.redraw();
      };
      if (top !== this.#shown[0]?.row) this.#edgeScroll = setTimeout(again, EDGE_SCROLL_MS).unref();
    }
    this.#selection = [press.point, this.#pointAt(x, y) ?? press.point];
  }

  /** Only a block's first row and its "more" rows fold it, which leaves the rest free for a double click. */
  #click(x: number, y: number): void {
    const [top, placed] = [this.#shown[0], this.#shown[y]];
    if (!top || !placed) return;
    const action = actionAt(placed.row, x);
    if (action) {
      this.#host.act?.(action);
      return;
    }
    const { block, part, row } = placed.at;
    const kind = this.#conversation.blocks[block]?.kind;
    const isHandle =
      placed.row.ornament || (part === 0 && row === 0 && (kind !== "prompt" || this.#toggled.has(block)));
    if (!isHandle || !FOLDING.has(kind)) return;
    if (!this.#toggled.delete(block)) this.#toggled.add(block);
    this.#reflow();
    // What was clicked stays where it is, and opens downwards.
    this.#viewport.hold(this.#layout, top.at.block === block ? { block, part: 0, row: 0 } : top.at);
    // On the last rows that would be out of sight.
    const isOpen = this.#detailed !== this.#toggled.has(block);
    if (isOpen && y >= this.#height - 2) this.scrollBy(Math.floor(this.#height / 2));
  }
}

export function createTranscript(theme: Theme, host: PaneHost): TranscriptPane {
  return new Transcript(theme, host);
}
