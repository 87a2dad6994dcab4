import { IcodeError } from "../../base/problem.ts";
import type { Dialog, DialogHost } from "../dialogs/dialog.ts";
import type { Block, Row } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { type Drawing, draw } from "../transcript/markdown/mermaid.ts";
import { MarkdownReader } from "../transcript/markdown/reader.ts";
import { paint } from "../transcript/row.ts";
import { crop } from "../transcript/wrap.ts";
import { BOX_MARGINS, button, gap, onClick, paragraph, screenBox, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { Scroll } from "../views/scroll.ts";
import { reading } from "../words/reading.ts";

const DRAWING_LIMIT_MS = 1000;
const STEP_CELLS = 8;
const { diagram: say } = reading;

export function diagramsIn(replies: string[]): string[] {
  const sources = replies.flatMap((text) => {
    const reader = new MarkdownReader();
    reader.read(text, true);
    return reader.diagrams;
  });
  if (!sources.length) throw new IcodeError("no_diagram", say.none);
  return sources;
}

/** Diagrams on the whole screen, the last one first. One that is larger still scrolls both ways. */
export class DiagramDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly fullScreen = true;
  readonly #sources: string[];
  readonly #host: DialogHost;
  #index = 0;
  #drawing: Drawing | undefined;
  #asSource = false;
  #copied = false;
  #left = 0;
  readonly #scroll = new Scroll();

  constructor(sources: string[], host: DialogHost) {
    [this.#sources, this.#host] = [sources, host];
    this.#show(sources.length - 1);
  }

  get hints(): Hint[] {
    return [
      { key: "escape", label: say.close },
      ...(this.#drawing ? [{ key: "s", label: this.#asSource ? say.drawing : say.source }] : []),
      { key: "c", label: say.copy },
      ...(this.#index > 0 ? [{ key: "p", label: say.earlier }] : []),
      ...(this.#index < this.#sources.length - 1 ? [{ key: "n", label: say.later }] : []),
    ];
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : stroke.type === "text" ? stroke.text.toLowerCase() : "";
    this.#copied = key === "c";
    if (key === "escape" || key === "ctrl+c" || key === "q") this.#host.close();
    else if (key === "left" || key === "right") this.#left += key === "left" ? -STEP_CELLS : STEP_CELLS;
    else if (key === "home" || key === "end") this.#left = key === "home" ? 0 : (this.#drawing?.width ?? 0);
    else if (key === "p" || key === "n") this.#show(this.#index + (key === "p" ? -1 : 1));
    else if (key === "s") [this.#asSource, this.#scroll.top] = [!this.#asSource, 0];
    else if (key === "c") this.#host.ui.copy(this.#source);
    else this.#scroll.press(key);
    return true;
  }

  scrollBy(lines: number): void {
    this.#scroll.top += lines;
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const [inner, height] = [Math.max(1, width - BOX_MARGINS), Math.max(1, maxHeight - 2)];
    const drawing = this.#asSource ? undefined : this.#drawing;
    const source = drawing ? [] : paragraph(this.#source, inner, theme.fg.foreground);
    const size = drawing ?? { width: inner, height: source.length };
    this.#left = Math.max(0, Math.min(this.#left, size.width - inner));
    this.#scroll.fit(size.height, height);
    const above = drawing ? Math.max(0, (height - size.height) >> 1) : 0;
    const margin = gap((inner - size.width) >> 1);
    const rows = Array.from({ length: height }, (_, y): Row => {
      if (!drawing) return source[this.#scroll.top + y] ?? [];
      const spans = crop(drawing.line(this.#scroll.top + y - above, theme), this.#left, inner);
      return [margin, { text: paint({ lead: "", indent: 0, spans }), width: inner - margin.width }];
    });
    const { length } = this.#sources;
    const notice = this.#copied ? say.copied : !this.#drawing ? say.undrawn : drawing?.simplified && say.simplified;
    return screenBox(say.title, { rows }, width, theme, {
      title: [span(length > 1 ? ` ${this.#index + 1}/${length}` : "", theme.fg.muted)],
      bottomLeft: notice ? [span(notice, theme.fg.muted)] : [],
      bottomRight: this.#arrows(size, inner, height, theme),
    });
  }

  get #source(): string {
    return this.#sources[this.#index] ?? "";
  }

  #show(index: number): void {
    const source = this.#sources[index];
    if (source === undefined) return;
    [this.#index, this.#left, this.#scroll.top] = [index, 0, 0];
    this.#drawing = draw(source, DRAWING_LIMIT_MS);
  }

  /** A button for each way to scroll, lit where there is more to see. Each moves by half a screen. */
  #arrows(size: { width: number; height: number }, width: number, height: number, theme: Theme): Row {
    const arrow = (sign: string, more: boolean, x: number, y: number): Row =>
      onClick([button(sign, theme.fg[more ? "primary" : "faint"], false, theme)], () => {
        this.#left += x * (width >> 1);
        this.scrollBy(y * Math.ceil(height / 2));
      });
    const sideways = [arrow("←", this.#left > 0, -1, 0), arrow("→", this.#left + width < size.width, 1, 0)];
    const upright = [arrow("↑", this.#scroll.top > 0, 0, -1), arrow("↓", this.#scroll.below > 0, 0, 1)];
    return [...(size.width > width ? sideways : []), ...(size.height > height ? upright : [])].flat();
  }
}
