import { join } from "node:path";
import { IcodeError } from "../../base/problem.ts";
import type { Dialog, DialogHost } from "../dialogs/dialog.ts";
import type { Block, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { airIf, BOX_MARGINS, gap, inMiddle, LARGEST, padded, screenBox, span, spread } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { onWheel, stepsOf } from "../views/scroll.ts";
import { locale } from "../words/locale.ts";
import { reading } from "../words/reading.ts";
import { Finder } from "./finder.ts";
import { Manual, type Page, type Place } from "./manual.ts";
import { PageView } from "./page.ts";
import { treeRows } from "./tree.ts";

const TREE_CELLS = 28;
/** In less room, the tree and the page take turns. */
const LEAST_CELLS_FOR_BOTH = 90;
const HISTORY_LENGTH = 50;
const { help: say } = reading;

const isAddress = (href: string): boolean => /^(https?|mailto):/i.test(href);

/** The manual: a tree of topics, the open page, and search. */
class HelpDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly fullScreen = true;
  readonly #manual: Manual;
  readonly #host: DialogHost;
  #view: PageView;
  #history: PageView[] = [];
  #focus: "tree" | "page" | "search" = "tree";
  #finder: Finder | undefined;
  #showsBoth = true;
  #copied = false;

  constructor(manual: Manual, first: Page, host: DialogHost) {
    [this.#manual, this.#host] = [manual, host];
    this.#view = this.#viewOf({ page: first, section: 0 });
  }

  get hints(): Hint[] {
    const [focus, { link }] = [this.#focus, this.#view];
    const candidates: [unknown, string, string][] = [
      [true, "escape", focus === "search" ? say.back : say.close],
      [focus !== "search", "/", say.search],
      [focus !== "page", "enter", say.read],
      [focus === "page" && link, "enter", isAddress(link ?? "") ? say.copyAddress : say.follow],
      [focus !== "search" && this.#history.length, "b", say.back],
      [focus === "page", "t", say.topics],
      [focus !== "search", "tab", say.links],
    ];
    return candidates.flatMap(([applies, key, label]) => (applies ? [{ key, label }] : []));
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : stroke.type === "text" ? stroke.text.toLowerCase() : "";
    this.#copied = false;
    if (key === "f8" || key === "ctrl+c" || (key === "escape" && this.#focus !== "search")) this.#host.close();
    else if (key === "escape") this.#focus = "page";
    else if (this.#focus === "search") this.#finder?.handle(stroke);
    // Over a slow link, the query can arrive in one piece with its slash.
    else if (key.startsWith("/") || key === "ctrl+f") this.#search(key === "ctrl+f" ? "" : key.slice(1));
    else this.#press(key);
    return true;
  }

  scrollBy(lines: number): void {
    if (this.#focus === "search") this.#finder?.moveBy(Math.sign(lines));
    else if (this.#focus === "tree" && !this.#showsBoth) this.#step(Math.sign(lines));
    else this.#view.scrollBy(lines);
  }

  render(screenWidth: number, maxHeight: number, theme: Theme): Block {
    const width = Math.min(LARGEST.width, screenWidth);
    const air = airIf(maxHeight >= 24);
    const [inner, height] = [Math.max(1, width - BOX_MARGINS), Math.max(1, maxHeight - 2 - air.length)];
    this.#showsBoth = inner >= LEAST_CELLS_FOR_BOTH;
    const finder = this.#focus === "search" ? this.#finder : undefined;
    const showsPage = !finder && (this.#showsBoth || this.#focus === "page");
    const body: Block = finder?.render(inner, height, theme) ?? { rows: this.#panes(inner, height, theme) };
    const rows = [...air, ...padded(body.rows, height)];
    const { page, progress } = this.#view;
    const notice = this.#copied ? say.copied : showsPage && !page.translated && say.englishOnly;
    const where = finder ? say.search : showsPage ? page.label : say.topics;
    const caret = body.caret && { x: body.caret.x, y: body.caret.y + air.length };
    const framed = screenBox(say.title, { rows, caret }, width, theme, {
      title: [span(clip(` › ${where}`, inner - 12), theme.fg.muted)],
      bottomLeft: notice ? [span(notice, theme.fg.muted)] : [],
      bottomRight: showsPage && progress !== undefined ? [span(`${progress}%`, theme.fg.faint)] : [],
    });
    return inMiddle(framed, width, screenWidth, maxHeight);
  }

  #panes(width: number, height: number, theme: Theme): Row[] {
    const focused = this.#focus === "tree";
    const open = (page: Page, byGroup: boolean): void => {
      this.#go({ page, section: 0 });
      if (byGroup) this.#focus = "tree";
    };
    const tree = (width: number): Row[] =>
      onWheel(treeRows(this.#manual.groups, { width, height, current: this.#view.page, focused, open }, theme), (by) =>
        this.#step(by),
      );
    // The page is laid out even while the tree hides it, so that its links are known.
    const page = this.#view.render(this.#showsBoth ? width - TREE_CELLS - 2 : width, height, theme);
    if (!this.#showsBoth) return focused ? tree(width) : page;
    const topics = tree(TREE_CELLS);
    const divider = [gap(1), span("│", theme.fg.border)];
    return Array.from({ length: height }, (_, y) => [
      ...spread(topics[y] ?? [], [], TREE_CELLS),
      ...divider,
      ...(page[y] ?? []),
    ]);
  }

  #press(key: string): void {
    const view = this.#view;
    const inTree = this.#focus === "tree";
    const lines = stepsOf(key === " " ? "pageDown" : key, view.pageRows);
    if (inTree && (key === "up" || key === "down")) this.#step(lines);
    else if (lines) view.scrollBy(lines);
    else if (key === "home" || key === "end") view.scrollBy((key === "home" ? -1 : 1) * Number.MAX_SAFE_INTEGER);
    else if (key === "left" || key === "t") this.#focus = "tree";
    else if (key === "right" || (key === "enter" && inTree)) this.#focus = "page";
    else if (key === "enter" && view.link) this.#follow(view.link);
    else if (key === "backspace" || key === "alt+left" || key === "b") this.#view = this.#history.pop() ?? view;
    else if (key === "tab" || key === "shift+tab") {
      this.#focus = "page";
      view.chooseLink(key === "tab" ? 1 : -1);
    }
  }

  #search(text: string): void {
    this.#finder ??= new Finder(this.#manual.pages, (place, terms) => this.#go(place, terms));
    this.#focus = "search";
    this.#finder.handle({ type: "text", text });
  }

  /** Browsing the tree leaves no history. */
  #step(by: number): void {
    const { pages } = this.#manual;
    const page = pages[pages.indexOf(this.#view.page) + by];
    if (page) this.#view = this.#viewOf({ page, section: 0 });
  }

  #follow(href: string): void {
    const place = this.#manual.resolve(href, this.#view.page);
    this.#copied = !place;
    // The user's browser may be on another machine.
    if (place) this.#go(place);
    else this.#host.ui.copy(href);
  }

  #go(place: Place, terms: RegExp[] = []): void {
    this.#history = [...this.#history.slice(1 - HISTORY_LENGTH), this.#view];
    [this.#view, this.#focus] = [this.#viewOf(place, terms), "page"];
  }

  #viewOf(place: Place, terms: RegExp[] = []): PageView {
    return new PageView(place, terms, {
      follows: (href: string): boolean => this.#manual.resolve(href, place.page) !== undefined,
      follow: (href: string): void => this.#follow(href),
      redraw: (): void => this.#host.redraw(),
    });
  }
}

export function openHelp(host: DialogHost): Dialog {
  const folder = join(__dirname, "..", "docs");
  const missing = new IcodeError("no_manual", say.missing(folder));
  let manual: Manual;
  try {
    manual = new Manual(folder, locale());
  } catch {
    throw missing;
  }
  if (!manual.pages[0]) throw missing;
  return new HelpDialog(manual, manual.pages[0], host);
}
