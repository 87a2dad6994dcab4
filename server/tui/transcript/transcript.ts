import type { AgentEvent } from "../../agent/protocol.ts";
import type { InterfaceSettings } from "../../config/setting-table.ts";
import type { Theme } from "../theme.ts";
import { Conversation } from "./blocks.ts";
import { Finder } from "./finder.ts";
import { Gestures, type Surface } from "./gestures.ts";
import { compare, Layout, markdown, type PlacedRow, type Position, shifted } from "./layout.ts";
import { Openness } from "./openness.ts";
import type { Finding, PaneHost, PanePointer, TranscriptPane } from "./pane.ts";
import { actionAt, paint, type Row, SPINNER } from "./row.ts";
import { withSelection } from "./selection.ts";
import { Viewport } from "./viewport.ts";

/** Narrower than this, the gutters alone would not fit. */
const LEAST_WIDTH = 8;
/** Earlier turns are fetched when the top of the screen is this near the first block. */
const FETCH_MARGIN_BLOCKS = 10;
/** With more blocks than this, a compaction lets go of those before the compaction before it. */
const HELD_BLOCKS = 500;
const FOLDING = new Set<string | undefined>(["tool", "reasoning", "prompt", "compaction"]);

class Transcript implements TranscriptPane {
  readonly #host: PaneHost;
  readonly #conversation = new Conversation();
  readonly #openness = new Openness(this.#conversation);
  readonly #viewport = new Viewport();
  readonly #painted = new WeakMap<Row, string>();
  #theme: Theme;
  #width = 80;
  #height = 24;
  #cachedLayout: Layout | undefined;
  /** What the last frame showed, which is what the pointer points at. */
  #shown: PlacedRow[] = [];
  /** Where the frame before that one ended. */
  #reached: Position | undefined;
  #finder: Finder | undefined;
  /** What the finder reads: every block in full. */
  #openLayout: Layout | undefined;
  /** The id of a prompt to scroll to, once it has been fetched. */
  #sought: number | undefined;
  /** The entry that was last asked for. */
  #fetching: number | null = null;
  readonly #gestures = new Gestures({
    view: (): ReturnType<Surface["view"]> => ({ rows: this.#shown, width: this.#width, height: this.#height }),
    layout: (): Layout => this.#layout,
    scroll: (lines: number): boolean => this.#scrollNow(lines),
    click: (x: number, y: number): void => this.#click(x, y),
    copy: (text: string): void => this.#host.copy(text),
    redraw: (): void => this.#host.redraw(),
  });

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

  get finding(): Finding {
    return this.#finder?.state;
  }

  get freshRow(): number | undefined {
    const reached = this.#reached;
    return reached && this.following ? this.#shown.findLastIndex(({ at }) => compare(at, reached) <= 0) + 1 : undefined;
  }

  configure(settings: InterfaceSettings): void {
    const openness = this.#openness;
    openness.showsThinking = settings["ui.chat.show_thinking"];
    openness.folds.configure(settings["ui.chat.fold_finished_turns"], settings["ui.chat.tool_groups_expanded"]);
    openness.folds.update(this.#conversation.blocks);
    this.#reflow();
  }

  apply(event: AgentEvent): void {
    this.#conversation.apply(event);
    if (event.type === "earlier" && event.tip === this.#conversation.earlierTip) {
      this.#fetching = null;
      this.#shift(this.#conversation.prepend(event.entries));
    } else if (event.type === "entry" && event.entry.type === "compaction") this.#letGo(event.entry.erased);
    else if (event.type === "opened") {
      this.#fetching = null;
      this.endFind();
      this.#openness.forget();
      this.scrollToEnd();
      this.#shown = [];
      this.#reflow();
    }
    if (event.type === "entry" || event.type === "activity") this.#refold();
    // A prompt means a reply soon, and loading now keeps its first frame from showing the source.
    const prompted = event.type === "entry" && event.entry.type === "prompt";
    if (prompted) this.#gestures.forget();
    if (prompted || (event.type === "opened" && !this.isEmpty)) markdown(this.#onLoaded);
  }

  setTheme(theme: Theme): void {
    this.#theme = theme;
    this.#layout.restyle({ theme });
  }

  render(width: number, height: number, spinner: string, stride = 1): string[] {
    if (width !== this.#width) {
      this.#layout.restyle({ width: Math.max(LEAST_WIDTH, width) });
      this.#gestures.forget();
    }
    const isResized = width !== this.#width || height !== this.#height;
    this.#width = width;
    this.#height = height;
    if (isResized && this.#finder?.isInView) this.#bringHit(this.#finder);
    this.#seek();
    this.#search();
    this.#reached = this.#shown.at(-1)?.at;
    this.#layout.isHasty = this.following && !this.#finder;
    this.#shown = width < LEAST_WIDTH ? [] : this.#viewport.rows(this.#layout, height, stride);
    this.#layout.isHasty = false;
    this.#fetchEarlier();
    const marked = this.#finder?.mark(this.#shown, this.#layout, this.#theme) ?? this.#shown;
    const { selection } = this.#gestures;
    const lines = marked.map((placed) => {
      const row = selection ? withSelection(placed, selection, this.#theme.bg.selection) : placed.row;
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
    this.#sought = undefined;
    this.#viewport.follow();
  }

  toggleDetails(): void {
    this.#openness.toggleDetails();
    this.#reflow();
  }

  toggleFolds(): boolean {
    this.#reflow();
    return this.#openness.toggleFolds();
  }

  reveal(id: number): void {
    this.#sought = id;
  }

  find(query: string): void {
    this.#finder = /\S/.test(query) && !this.isEmpty ? new Finder(query, this.#conversation.blocks.length) : undefined;
  }

  findNext(step: -1 | 1): void {
    this.#finder?.next(step);
  }

  endFind(): void {
    this.#openness.keepFound();
    [this.#finder, this.#openLayout] = [undefined, undefined];
  }

  pointer(event: PanePointer): void {
    this.#gestures.handle(event);
  }

  get #layout(): Layout {
    const width = Math.max(LEAST_WIDTH, this.#width);
    const look = { width, theme: this.#theme, onLoaded: this.#onLoaded, onColoured: this.#onColoured };
    this.#cachedLayout ??= new Layout(this.#conversation.blocks, look, this.#openness);
    return this.#cachedLayout;
  }

  readonly #onColoured = (): void => {
    this.#cachedLayout?.forgetRows();
    this.#host.redraw();
  };

  readonly #onLoaded = (): void => {
    this.#cachedLayout = undefined;
    this.#host.redraw();
  };

  /** What the user has scrolled up to read does not fold away under their eyes. */
  #refold(): void {
    const [first, last] = [this.#shown[0]?.at.block ?? 0, this.#shown.at(-1)?.at.block ?? 0];
    this.#openness.folds.update(this.#conversation.blocks, this.following ? undefined : { first, last });
  }

  #seek(): void {
    if (this.#sought === undefined) return;
    const { blocks, earlierTip } = this.#conversation;
    const block = blocks.findLastIndex((each) => each.kind === "prompt" && each.id === this.#sought);
    if (block >= 0) this.#viewport.hold(this.#layout, { block, part: 0, row: 0 });
    if (block >= 0 || earlierTip === null) this.#sought = undefined;
  }

  #search(): void {
    const finder = this.#finder;
    if (finder?.state !== "searching") return;
    const { blocks, earlierTip } = this.#conversation;
    const { look } = this.#layout;
    if (this.#openLayout?.look !== look)
      this.#openLayout = new Layout(blocks, look, { isExpanded: (): boolean => true });
    const hit = finder.advance(blocks, this.#openLayout, earlierTip !== null);
    if (hit) {
      this.#openness.found = hit.block;
      this.#reflow();
      this.#bringHit(finder);
    }
    if (!finder.needsEarlier) this.#host.redraw();
  }

  #bringHit(finder: Finder): void {
    const layout = this.#layout;
    if (finder.hit) this.#viewport.bring(layout, finder.placeOf(finder.hit, layout), Math.floor(this.#height / 3));
  }

  #fetchEarlier(): void {
    const tip = this.#conversation.earlierTip;
    const top = this.#shown[0]?.at.block ?? FETCH_MARGIN_BLOCKS;
    const isWanted = top < FETCH_MARGIN_BLOCKS || this.#sought !== undefined || this.#finder?.needsEarlier;
    if (tip === null || tip === this.#fetching || !isWanted) return;
    this.#fetching = tip;
    this.#host.send?.({ type: "load_earlier", tip });
  }

  /** After a compaction. What it `erased` from the disk leaves the screen too; the rest is then fetched again. */
  #letGo(erased: boolean): void {
    const { blocks } = this.#conversation;
    if (!erased && !(this.following && !this.#finder && blocks.length > HELD_BLOCKS)) return;
    const last = blocks.length - 1;
    const index = erased ? last : blocks.findLastIndex(({ kind }, at) => kind === "compaction" && at < last);
    this.#viewport.follow();
    this.#gestures.forget();
    this.#shift(this.#conversation.dropBefore(index));
  }

  /** Keeps every place on the same text after the blocks have moved. */
  #shift(blocks: number): void {
    this.#viewport.shift(blocks);
    this.#openness.shift(blocks);
    this.#finder?.shift(blocks);
    this.#shown = this.#shown
      .map(({ at, row }) => ({ at: shifted(at, blocks), row }))
      .filter(({ at }) => at.block >= 0);
    this.#gestures.shift(blocks);
  }

  #reflow(): void {
    this.#cachedLayout = undefined;
    this.#gestures.forget();
  }

  #scrollNow(lines: number): boolean {
    const top = this.#shown[0]?.row;
    this.scrollBy(lines);
    this.#shown = this.#viewport.rows(this.#layout, this.#height);
    return top !== this.#shown[0]?.row;
  }

  /** Only a header, a block's first row and its "more" rows fold it, which leaves the rest free for a double click. */
  #click(x: number, y: number): void {
    const [top, placed] = [this.#shown[0], this.#shown[y]];
    if (!top || !placed) return;
    const action = actionAt(placed.row, x);
    if (action) {
      this.#host.act?.(action);
      return;
    }
    const { block, part, row } = placed.at;
    const openness = this.#openness;
    const kind = this.#conversation.blocks[block]?.kind;
    const fold = part < 0 && placed.row.ornament ? openness.foldAt(block) : undefined;
    const isOpen = !(fold ? openness.isOpen(fold) : openness.isExpanded(block));
    const isHandle = placed.row.ornament || (part === 0 && row === 0 && (kind !== "prompt" || !isOpen));
    if (!fold && !(isHandle && FOLDING.has(kind))) return;
    openness.keepFound();
    if (fold) openness.folds.setOpen(fold, isOpen);
    else openness.expand(block, isOpen);
    this.#reflow();
    // What was clicked stays where it is, and opens downwards.
    const isCutOff = top.at.block === block && top.at.part >= 0;
    this.#viewport.hold(this.#layout, isCutOff ? { block, part: 0, row: 0 } : top.at);
    // On the last rows that would be out of sight.
    if (isOpen && y >= this.#height - 2) this.scrollBy(Math.floor(this.#height / 2));
  }
}

export function createTranscript(theme: Theme, host: PaneHost): TranscriptPane {
  return new Transcript(theme, host);
}
