import type { Look } from "../look.ts";
import type { Block, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Design, Theme } from "../theme.ts";
import { button, gap, onClick, paragraph, rowWidth, span, spread } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { stepsOf } from "../views/scroll.ts";
import { themes } from "../words/themes.ts";
import { AUTO } from "./built-in.ts";
import { describeTheme } from "./choosing.ts";
import { Listing, PAGE_ROWS, type Page, swatch } from "./page.ts";

export interface GalleryHost {
  use(name: string): void;
  edit(design: Design): void;
  close(): void;
}

/** Every theme. The highlighted one is on trial. */
export class Gallery implements Page {
  readonly #look: Look;
  readonly #host: GalleryHost;
  readonly #names: string[];
  readonly #listing = new Listing();

  constructor(look: Look, host: GalleryHost) {
    [this.#look, this.#host] = [look, host];
    this.#names = [AUTO, ...look.designs.map(({ name }) => name)];
    this.#select(this.#names.indexOf(look.chosen));
  }

  get title(): string {
    return themes.title;
  }

  get hints(): Hint[] {
    return [
      { key: "enter", label: themes.use },
      { key: "e", label: this.#editLabel },
      { key: "escape", label: themes.close },
    ];
  }

  buttons(theme: Theme): Row {
    return [
      ...onClick([button(themes.use, theme.fg.primary, true, theme)], () => this.#host.use(this.#name)),
      gap(1),
      ...onClick([button(this.#editLabel, theme.fg.primary, false, theme)], () => this.#edit()),
    ];
  }

  handle(stroke: Keystroke): void {
    const key = stroke.type === "key" ? stroke.name : stroke.text.toLowerCase();
    const steps = stroke.type === "key" && stepsOf(key, PAGE_ROWS);
    if (steps) this.move(steps);
    else if (key === "enter") this.#host.use(this.#name);
    else if (key === "e") this.#edit();
    else if (key === "escape" || key === "ctrl+c" || key === "f9") this.#host.close();
  }

  move(steps: number): void {
    this.#select(Math.max(0, Math.min(this.#names.length - 1, this.#listing.index + steps)));
  }

  render(width: number, height: number, theme: Theme): Block {
    const about = height >= 9 ? [[], ...paragraph(describeTheme(this.#name), width, theme.fg.muted).slice(0, 1)] : [];
    const row = (index: number): Row => {
      const name = this.#names[index] ?? AUTO;
      const c = this.#look.find(name)?.colours;
      const inks = c ? swatch([c.primary, c.secondary, c.accent, c.success, c.warning, c.error], theme) : [];
      // Each on its own background, so that a light theme looks light.
      const paper = c && theme.paint?.(c.background, "bg");
      const chips = paper ? [span(" "), ...inks].map((piece) => ({ ...piece, text: paper(piece.text) })) : [];
      const mark = span(name === this.#look.chosen ? " ✓" : "", theme.fg.success);
      const label = clip(name, width - 7 - rowWidth(chips));
      return spread([index === this.#listing.index ? span(label, theme.bold) : span(label), mark], chips, width - 4);
    };
    const size = { length: this.#names.length, width, height: height - about.length, theme };
    return { rows: [...this.#listing.render(size, row, (index) => this.#select(index)).rows, ...about] };
  }

  get #name(): string {
    return this.#names[this.#listing.index] ?? AUTO;
  }

  get #editLabel(): string {
    return this.#look.own.some(({ name }) => name === this.#name) ? themes.edit : themes.editCopy;
  }

  #select(index: number): void {
    this.#listing.index = index;
    this.#look.tryOn(this.#look.find(this.#name));
  }

  #edit(): void {
    const design = this.#look.find(this.#name);
    if (design) this.#host.edit(design);
  }
}
