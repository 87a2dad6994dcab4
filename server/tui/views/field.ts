import type { Draft } from "../input/draft.ts";
import type { Block } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Theme } from "../theme.ts";
import { span } from "./pieces.ts";

export interface FieldOptions {
  width: number;
  maxRows: number;
  placeholder: string;
  /** Draws dots in place of the text. */
  secret?: boolean;
  /** Called when it is clicked. */
  focus(): void;
}

const firstRows = new WeakMap<Draft, number>();

/** The rows of a draft around its caret, and how many more lie above and below. */
export function field(
  draft: Draft,
  theme: Theme,
  options: FieldOptions,
): Required<Block> & { above: number; below: number } {
  const { width, maxRows, placeholder, secret, focus } = options;
  // The last cell is kept for the caret.
  const { rows, caret } = draft.layOut(Math.max(1, width - 1));
  const held = Math.min(firstRows.get(draft) ?? 0, caret.y, Math.max(0, rows.length - maxRows));
  const above = Math.max(held, caret.y - maxRows + 1);
  firstRows.set(draft, above);
  const chip = (label: string): string => span(label, theme.fg.accent, theme.bg.surface).text;
  const shown = rows.slice(above, above + maxRows).map((row, y) => {
    const line = row.glyphs.map(({ at, shown }) => (secret ? "•" : draft.isFolded(at) ? chip(shown) : shown)).join("");
    const text = draft.isEmpty ? span(clip(placeholder, width), theme.fg.faint).text : line;
    const click = (x: number): void => {
      draft.placeCaret({ x, y: above + y });
      focus();
    };
    return [{ text, width, click }];
  });
  return { rows: shown, caret: { x: caret.x, y: caret.y - above }, above, below: rows.length - above - shown.length };
}

/** One line to type on, behind the prompt's mark. */
export function promptLine(draft: Draft, theme: Theme, options: Omit<FieldOptions, "maxRows">): Required<Block> {
  const mark = span("❯ ", theme.fg.primary, theme.bold);
  const { rows, caret } = field(draft, theme, { ...options, width: options.width - mark.width, maxRows: 1 });
  return { rows: rows.map((row) => [mark, ...row]), caret: { x: caret.x + mark.width, y: 0 } };
}
