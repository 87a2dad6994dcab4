import type { Row } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Feature } from "../ui.ts";
import { airIf, BOX_MARGINS, box, gap, onClick, padded, paragraph, rowWidth, span } from "../views/pieces.ts";
import type { Hint, Scene } from "../views/scene.ts";
import { stepsOf } from "../views/scroll.ts";
import { words } from "../words.ts";
import { Lists, MARK_CELLS } from "./lists.ts";
import { fixed, type SidebarTab } from "./tab.ts";

const WIDTH = { share: 0.3, least: 42, most: 60 };
/** On a smaller screen it shows only when asked for. */
const UNASKED_FROM = { width: 120, height: 16 };
/** On a narrower screen it takes the conversation's place. */
const BESIDE_FROM = 90;
const LEAST_ROWS = 3;
const PAGE_ROWS = 10;

/** The tabs to the right of the conversation. */
export class Sidebar {
  readonly #features: Feature[];
  /** Unset: as suits the screen. */
  #wanted: boolean | undefined;
  #screen = { width: 0, height: 0 };
  #index = 0;
  #lists = new Lists();
  #drawn: SidebarTab | undefined;
  #focused = false;
  #bodyTop = 0;
  #frame: Parameters<Sidebar["render"]> | undefined;

  constructor(features: Feature[]) {
    this.#features = features;
  }

  /** 0 while it is hidden. */
  get width(): number {
    const { width, height } = this.#screen;
    if (!(this.#wanted ?? (width >= UNASKED_FROM.width && height >= UNASKED_FROM.height))) return 0;
    if (width < BESIDE_FROM) return width;
    return Math.max(WIDTH.least, Math.min(WIDTH.most, Math.round(width * WIDTH.share)));
  }

  get hasKeyboard(): boolean {
    return this.#focused && this.width > 0;
  }

  /** The id of the tab in view. */
  get showing(): string | undefined {
    return this.width ? this.#tabs[this.#index]?.id : undefined;
  }

  get hints(): Hint[] {
    const { hints } = words;
    return [
      { key: "escape", label: hints.back },
      { key: "right", label: hints.nextTab },
      ...(this.#lists.canChoose ? [{ key: "enter", label: hints.choose }] : []),
      { key: "ctrl+g", label: hints.hide },
    ];
  }

  /** Call it before each frame. */
  fit(screen: { width: number; height: number }): void {
    const wasBeside = !this.#covers;
    this.#screen = screen;
    // A window that shrinks must not lose its conversation.
    if (wasBeside && this.#covers) this.#wanted = undefined;
    if (this.#drawn?.id === this.showing) return;
    this.#drawn?.leave?.();
    this.#drawn = undefined;
  }

  toggle(): void {
    // To put it away on a narrow screen says nothing of a wide one.
    this.#wanted = this.#covers ? undefined : this.width === 0;
    this.#focused = this.#covers;
  }

  /** Gives the keyboard back, and the conversation's place too. */
  blur(): void {
    if (this.#covers) this.#wanted = undefined;
    this.#focused = false;
  }

  /** Another conversation is on the screen. */
  reset(): void {
    this.#lists = new Lists();
  }

  /** Takes the keyboard, if it shows. */
  focus(): void {
    this.#focused = this.width > 0;
  }

  /** False lets the keystroke go on. What is typed is meant for the input. */
  handle(stroke: Keystroke): boolean {
    if (!this.hasKeyboard) return false;
    const key = stroke.type === "key" ? stroke.name : "";
    // Several keys may come before the next frame, and each acts on what the one before it has led to.
    this.fit(this.#screen);
    if (this.#frame) this.render(...this.#frame);
    const steps = { home: -Infinity, end: Infinity }[key] ?? stepsOf(key, PAGE_ROWS);
    if (steps) this.#lists.move(steps);
    else if (key === "left" || key === "right") this.#select(this.#index + (key === "left" ? -1 : 1));
    else if (key === "enter") this.#lists.choose();
    else if (/^(escape|ctrl\+c|(shift\+)?tab)$/.test(key)) this.blur();
    else {
      if (!/^(ctrl\+g|f\d+)$/.test(key)) this.blur();
      return false;
    }
    return true;
  }

  /** `y` counts from its top border. */
  scrollAt(y: number, lines: number): void {
    this.#lists.scrollAt(y - this.#bodyTop, lines);
  }

  /** Exactly `height` rows. */
  render(scene: Scene, height: number): Row[] {
    const { theme } = scene;
    const tab = this.#tabs[this.#index];
    if (!tab || height < LEAST_ROWS) return padded([], height);
    [this.#drawn, this.#frame] = [tab, [scene, height]];
    const inner = Math.max(1, this.width - BOX_MARGINS);
    const padding = airIf(height >= 20);
    this.#bodyTop = 1 + padding.length;
    const own = tab.sections(scene, inner - MARK_CELLS);
    const sections = own.some(({ length }) => length)
      ? own
      : [fixed(paragraph(tab.empty ?? "", inner - MARK_CELLS, theme.fg.faint))];
    const lit = this.hasKeyboard && !scene.dialog?.hasKeyboard;
    const body = this.#lists.render(sections, inner, height - 2 * this.#bodyTop, this.hasKeyboard, theme);
    const way = this.hasKeyboard || scene.dialog ? [] : [span(words.sidebar.enter, theme.fg.faint)];
    return box({ rows: [...padding, ...body, ...padding] }, this.width, theme.fg[lit ? "primary" : "border"], {
      title: this.#titles(scene, inner - 2),
      bottomLeft: onClick([span(`${words.hints.hide} ›`, theme.fg.faint)], () => this.toggle()),
      bottomRight: onClick(way, () => this.focus()),
    }).rows;
  }

  get #tabs(): SidebarTab[] {
    return this.#features.flatMap(({ sidebarTabs = [] }) => sidebarTabs);
  }

  get #covers(): boolean {
    return this.width > 0 && this.width === this.#screen.width;
  }

  #select(index: number): void {
    const { length } = this.#tabs;
    this.#index = (index + length) % length;
    this.reset();
  }

  /** As many as fit, the chosen one among them. */
  #titles({ theme }: Scene, width: number): Row {
    const titles = this.#tabs.map(({ title }, index) => {
      const styles = index === this.#index ? [theme.fg.primary, theme.bold, theme.underline] : [theme.fg.muted];
      return onClick([span(title, ...styles), gap(2)], () => this.#select(index));
    });
    let first = 0;
    while (first < this.#index && rowWidth(titles.slice(first, this.#index + 1).flat()) > width + 2) first++;
    return titles.slice(first).flat().slice(0, -1);
  }
}
