import type { Row as ScreenRow } from "../screen/frame.ts";
import type { Theme } from "../theme.ts";
import { type Look, type Part, paint } from "../transcript/row.ts";
import { stepsOf } from "../views/scroll.ts";

/** Text to read. */
export interface Page {
  /** Another one starts at its top. */
  id: string;
  /** When one of these changes, the parts are made again. */
  versions: unknown[];
  parts(): readonly Part[];
  /** What a copy takes. */
  text?(): string;
  /** It grows, so it starts at its end and stays there. */
  isLog?: boolean;
}

/** Shows a page of any length, laying out only what is visible. */
export class Pager {
  readonly #redraw: () => void;
  #page: Page | undefined;
  #parts: readonly Part[] = [];
  #look: Look | undefined;
  #lines = new WeakMap<Part, string[]>();
  #top = { part: 0, line: 0 };
  #isAtEnd = false;
  #height = 1;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  get text(): string | undefined {
    return this.#page?.text?.();
  }

  get overflow(): string {
    return [(this.#top.part > 0 || this.#top.line > 0) && "↑", !this.#isAtEnd && "↓"].filter(Boolean).join(" ");
  }

  /** False for a key that does not scroll. */
  press(key: string): boolean {
    const lines = stepsOf(key === "space" ? "pageDown" : key, Math.max(1, this.#height - 1));
    if (lines) this.scrollBy(lines);
    else if (key === "home") [this.#top, this.#isAtEnd] = [{ part: 0, line: 0 }, false];
    else if (key === "end") this.#top = { part: this.#parts.length, line: 0 };
    else return false;
    return true;
  }

  scrollBy(lines: number): void {
    let { part, line } = this.#top;
    for (line += lines; line < 0 && part > 0; ) line += this.#linesOf(--part).length;
    while (part < this.#parts.length && line >= this.#linesOf(part).length) line -= this.#linesOf(part++).length;
    this.#top = { part, line: Math.max(0, line) };
    if (lines < 0) this.#isAtEnd = false;
  }

  /** At most `height` rows. */
  render(page: Page, width: number, height: number, theme: Theme): ScreenRow[] {
    const last = this.#page;
    const isNew = page.id !== last?.id;
    // A new theme may also mean a new language.
    if (isNew || theme !== this.#look?.theme || page.versions.some((version, at) => version !== last.versions[at]))
      this.#parts = page.parts();
    if (page.isLog && (isNew || this.#isAtEnd)) this.#top = { part: this.#parts.length, line: 0 };
    else if (isNew) this.#top = { part: 0, line: 0 };
    if (width !== this.#look?.width || theme !== this.#look.theme) {
      this.#look = { width, theme, onLoaded: this.#onLoaded };
      this.#lines = new WeakMap();
    }
    [this.#page, this.#height] = [page, height];

    this.scrollBy(0);
    const missing = height - this.#visible(height).length;
    if (missing > 0) this.scrollBy(-missing);
    const lines = this.#visible(height + 1);
    this.#isAtEnd = lines.length <= height;
    return lines.slice(0, height).map((text) => [{ text, width }]);
  }

  readonly #onLoaded = (): void => {
    this.#lines = new WeakMap();
    this.#redraw();
  };

  #visible(count: number): string[] {
    const lines: string[] = [];
    for (let { part, line } = this.#top; part < this.#parts.length && lines.length < count; part++, line = 0) {
      lines.push(...this.#linesOf(part).slice(line, line + count - lines.length));
    }
    return lines;
  }

  #linesOf(index: number): string[] {
    const part = this.#parts[index];
    if (!part || !this.#look) return [];
    const lines = this.#lines.get(part) ?? part(this.#look).map(paint);
    this.#lines.set(part, lines);
    return lines;
  }
}
