import type { Block, Row } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Colour, Theme } from "../theme.ts";
import { gap, span, spread } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { topFor } from "../views/scroll.ts";

/** What the theme dialog shows beside its sample: the list of themes, or the editor of one. */
export interface Page {
  readonly title: string;
  readonly hints: Hint[];
  /** For the lower border. */
  buttons(theme: Theme): Row;
  /** At most `height` rows. */
  render(width: number, height: number, theme: Theme): Block;
  handle(stroke: Keystroke): void;
  move(steps: number): void;
}

export const PAGE_ROWS = 10;

export function swatch(colours: Colour[], { paint }: Theme): Row {
  return paint ? colours.map((colour) => span("■ ", paint(colour, "fg"))) : [];
}

/** A list that keeps its chosen row in view, and otherwise stays still under the mouse. */
export class Listing {
  index = 0;
  #top = 0;

  /** `y` is where the chosen row is drawn. `row` has four cells less than `width`. */
  render(
    { length, width, height, theme }: { length: number; width: number; height: number; theme: Theme },
    row: (index: number) => Row,
    click: (index: number) => void,
  ): { rows: Row[]; y: number } {
    const count = Math.max(0, Math.min(length, height));
    this.#top = topFor(this.#top, this.index, count, length);
    const rows = Array.from({ length: count }, (_, y) => {
      const index = this.#top + y;
      const chosen = index === this.index;
      const more = y === 0 && index > 0 ? " ↑" : y === count - 1 && index < length - 1 ? " ↓" : "  ";
      const mark = chosen ? span("› ", theme.fg.primary, theme.bold) : gap(2);
      return spread([mark, ...row(index)], [span(more, theme.fg.scrollbar)], width).map((piece) => ({
        ...piece,
        click: piece.click ?? ((): void => click(index)),
        style: chosen ? theme.bg.userMessage : undefined,
      }));
    });
    return { rows, y: this.index - this.#top };
  }
}
