import { Draft } from "../input/draft.ts";
import type { Block, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { isHex } from "../themes.ts";
import { field } from "../views/field.ts";
import { button, gap, onClick, paragraph, rowWidth, span, spread } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { stepsOf } from "../views/scroll.ts";
import { themes } from "../words/themes.ts";
import { contrast, fromHsl, type Hsl, READABLE, toHsl } from "./colour.ts";
import { Listing, PAGE_ROWS, type Page, swatch } from "./page.ts";
import { nudged, PARTS, type Part, sliders } from "./sliders.ts";
import { COLOUR_KEYS, type ColourKey } from "./source.ts";
import type { Work } from "./work.ts";

const LINES = ["name", "dark", ...COLOUR_KEYS] as const;
type Line = (typeof LINES)[number];
const INKS = /^(primary|secondary|accent|success|warning|error|foreground|text-.*|tool-group-.*)$/;
const LABEL_CELLS = 22;

/** One theme's name and colours. The highlighted line is a text field, and sliders adjust its colour. */
export class Editor implements Page {
  readonly work: Work;
  readonly #host: { save(): void; back(): void };
  readonly #listing = new Listing();
  readonly #typed = new Draft();
  /** The slider that has the keyboard. */
  #part: Part | undefined;
  /** Kept between nudges, since a grey has no hue to read back. */
  #slid: Hsl | undefined;
  /** Until a line is edited, typing replaces its value. */
  #fresh = true;

  constructor(work: Work, host: { save(): void; back(): void }) {
    [this.work, this.#host] = [work, host];
    this.#select(LINES.indexOf("primary"));
  }

  get title(): string {
    return themes.editing;
  }

  get hints(): Hint[] {
    return [
      { key: "ctrl+s", label: themes.save },
      { key: "escape", label: themes.back },
      ...(this.#hsl ? [{ key: "tab", label: themes.sliders }] : []),
      ...(this.#line === "dark" ? [{ key: "enter", label: themes.change }] : []),
    ];
  }

  buttons(theme: Theme): Row {
    return onClick([button(themes.save, theme.fg.primary, true, theme)], this.#host.save);
  }

  handle(stroke: Keystroke): void {
    const key = stroke.type === "key" ? stroke.name : "";
    const [steps, hsl, part] = [stepsOf(key, PAGE_ROWS), this.#hsl, this.#part];
    if (key === "ctrl+s") this.#host.save();
    else if (key === "escape" || key === "ctrl+c") this.#host.back();
    else if (steps) this.move(steps);
    else if (key === "tab" || key === "shift+tab") {
      const stops = [undefined, ...(hsl ? PARTS : [])];
      this.#part = stops.at((stops.indexOf(part) + (key === "tab" ? 1 : -1)) % stops.length);
    } else if (hsl && part && (key === "left" || key === "right")) {
      this.#slide(nudged(hsl, part, key === "left" ? -1 : 1), part);
    } else if (this.#line === "dark") {
      if (!key || /^(enter|left|right)$/.test(key)) this.work.cycleShade();
    } else if (key === "enter") this.move(1);
    else this.#type(stroke);
  }

  move(steps: number): void {
    this.#select(Math.max(0, Math.min(LINES.length - 1, this.#listing.index + steps)));
  }

  render(width: number, height: number, theme: Theme): Block {
    const hsl = this.#hsl;
    const strips = hsl ? sliders(hsl, { width, theme, focus: this.#part }, (to, part) => this.#slide(to, part)) : [];
    const air = height >= 16 ? [[]] : [];
    const remark = this.#remark(width, theme);
    // Always as many rows, so that the list keeps its size.
    const foot = [
      ...air,
      ...PARTS.map((_, y) => strips[y] ?? []),
      ...air,
      remark[0] ?? [],
      ...air.map(() => remark[1] ?? []),
    ];
    const below = height >= 7 ? foot : [];
    const column = Math.min(LABEL_CELLS, width >> 1);
    const room = Math.max(1, width - column - 6);
    const key = this.#key;
    const placeholder = key ? this.work.colour(key) : "";
    const focus = (): void => {
      [this.#part, this.#fresh] = [undefined, false];
    };
    const input = field(this.#typed, theme, { width: room, maxRows: 1, placeholder, focus });
    const row = (index: number): Row => {
      const line = LINES[index] ?? "name";
      const label = span(
        clip(themes.labels[line], column - 1),
        theme.fg[line === this.work.fault?.key ? "error" : "foreground"],
      );
      const colour = line === "name" || line === "dark" ? undefined : this.work.colour(line);
      const chip = colour ? swatch([colour], theme) : [];
      const text = this.#textOf(line);
      const shown = span(clip(text || (colour ?? ""), room), theme.fg[text ? "foreground" : "faint"]);
      const value = line === this.#line && line !== "dark" ? input.rows.flat() : [shown];
      return [...spread([label], [], column), ...chip, gap(2 - rowWidth(chip)), ...value];
    };
    const click = (index: number): void => {
      if (LINES[index] === "dark" && this.#line === "dark") this.work.cycleShade();
      else this.#select(index);
    };
    const { rows, y } = this.#listing.render(
      { length: LINES.length, width, height: height - below.length, theme },
      row,
      click,
    );
    const types = !this.#part && this.#line !== "dark";
    return { rows: [...rows, ...below], caret: types ? { x: column + 4 + input.caret.x, y } : undefined };
  }

  get #line(): Line {
    return LINES[this.#listing.index] ?? "name";
  }

  get #key(): ColourKey | undefined {
    const line = this.#line;
    return line === "name" || line === "dark" ? undefined : line;
  }

  get #hsl(): Hsl | undefined {
    const colour = this.#key && this.work.colour(this.#key);
    return colour && isHex(colour) ? (this.#slid ?? toHsl(colour)) : undefined;
  }

  #textOf(line: Line): string {
    const { name, source } = this.work;
    if (line === "dark") return themes.shades[source.dark === undefined ? "auto" : source.dark ? "dark" : "light"];
    return line === "name" ? name : (source.colours[line] ?? "");
  }

  #remark(width: number, theme: Theme): Row[] {
    const { fault } = this.work;
    if (fault) return paragraph(fault.message, width, theme.fg.error);
    const key = this.#key;
    if (!key) return this.#line === "name" ? paragraph(themes.aboutName, width, theme.fg.muted) : [];
    const ratio = INKS.test(key) ? contrast(this.work.colour(key), this.work.colour("background")) : READABLE;
    if (ratio < READABLE) return paragraph(themes.hardToRead(ratio), width, theme.fg.warning);
    return paragraph(key === "primary" ? themes.aboutPrimary : themes.aboutColour, width, theme.fg.muted);
  }

  #select(index: number): void {
    this.#listing.index = index;
    [this.#part, this.#slid, this.#fresh] = [undefined, undefined, true];
    this.#typed.clear();
    this.#typed.insert(this.#textOf(this.#line));
  }

  #slide(hsl: Hsl, part: Part): void {
    if (this.#key) this.work.set(this.#key, fromHsl(hsl));
    this.#select(this.#listing.index);
    [this.#slid, this.#part] = [hsl, part];
  }

  #type(stroke: Keystroke): void {
    if (this.#fresh && (stroke.type !== "key" || stroke.name === "delete")) this.#typed.clear();
    if (stroke.type === "key") this.#typed.press(stroke.name);
    else this.#typed.insert(stroke.text.replace(/[\r\n]+/g, " "));
    [this.#part, this.#slid, this.#fresh] = [undefined, undefined, false];
    if (this.#key) this.work.set(this.#key, this.#typed.value);
    else this.work.name = this.#typed.value.trim();
  }
}
