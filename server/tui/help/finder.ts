import { Draft } from "../input/draft.ts";
import type { Block, Piece, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Style, Theme } from "../theme.ts";
import { paint } from "../transcript/row.ts";
import { promptLine } from "../views/field.ts";
import { airIf, onClick, paragraph, span, spread } from "../views/pieces.ts";
import { stepsOf } from "../views/scroll.ts";
import { reading } from "../words/reading.ts";
import type { Page, Place } from "./manual.ts";
import { marked, type Result, SearchIndex } from "./search.ts";

const { help: say } = reading;

/** The search field, and what it finds. */
export class Finder {
  readonly #query = new Draft();
  readonly #index: SearchIndex;
  readonly #open: (place: Place, terms: RegExp[]) => void;
  #terms: RegExp[] = [];
  #results: Result[] = [];
  #chosen = 0;
  #first = 0;
  #perPage = 1;

  constructor(pages: Page[], open: (place: Place, terms: RegExp[]) => void) {
    [this.#index, this.#open] = [new SearchIndex(pages), open];
  }

  handle(stroke: Keystroke): void {
    const key = stroke.type === "key" ? stroke.name : "";
    const steps = { "shift+tab": -1, tab: 1 }[key] ?? stepsOf(key, this.#perPage);
    const [result, before] = [this.#results[this.#chosen], this.#query.outline];
    if (steps) this.moveBy(steps);
    else if (key === "enter" && result) this.#open(result, this.#terms);
    else if (stroke.type === "key") this.#query.press(key);
    else this.#query.insert(stroke.text.slice(0, 200).replace(/\s+/g, " "));
    if (this.#query.outline === before) return;
    this.#terms = this.#index.termsOf(this.#query.value);
    [this.#results, this.#chosen] = [this.#index.find(this.#terms), 0];
  }

  moveBy(steps: number): void {
    this.#chosen = Math.max(0, Math.min(this.#chosen + steps, this.#results.length - 1));
  }

  render(width: number, height: number, theme: Theme): Block {
    const { length } = this.#results;
    const tally = span(length && width >= 40 ? say.found(length) : "", theme.fg.faint);
    const options = { width: width - tally.width, placeholder: say.placeholder };
    const { rows, caret } = promptLine(this.#query, theme, { ...options, focus: () => undefined });
    const top = [[...(rows[0] ?? []), tally], ...airIf(height >= 8)];
    const air = airIf(height >= 24);
    this.#perPage = Math.max(1, Math.floor((height - top.length + air.length) / (2 + air.length)));
    this.#first = Math.max(Math.min(this.#first, this.#chosen), this.#chosen - this.#perPage + 1);
    const found = this.#results
      .slice(this.#first, this.#first + this.#perPage)
      .flatMap((result, at) => [...this.#rows(result, this.#first + at === this.#chosen, width, theme), ...air]);
    const nothing = this.#terms.length && !length ? paragraph(say.nothing, width, theme.fg.muted) : [];
    return { rows: [...top, ...found, ...nothing], caret };
  }

  #rows(result: Result, chosen: boolean, width: number, theme: Theme): Row[] {
    const { page, section, excerpt } = result;
    const line = (text: string, style: Style): Piece => {
      const spans = marked([{ text: clip(text, width - 2), style }], this.#terms, theme);
      return { text: paint({ lead: "", indent: 0, spans }), width: width - 2 };
    };
    const title = section ? `${page.label} › ${page.sections[section]?.heading}` : page.label;
    const strong: Style = (text) => theme.bold(theme.fg[chosen ? "primary" : "foreground"](text));
    return [
      [span(chosen ? "› " : "  ", theme.fg.primary), line(title, strong)],
      [span("  "), line(excerpt, theme.fg.muted)],
    ].map((row) => onClick(spread(row, [], width), () => this.#open(result, this.#terms)));
  }
}
