import type { Row } from "../screen/frame.ts";
import type { Style, Theme } from "../theme.ts";
import { button, gap, span, spread } from "../views/pieces.ts";
import { themes } from "../words/themes.ts";

/** A made-up conversation that shows each of a theme's colours. On few rows, the least telling ones give way. */
export function sample(theme: Theme, width: number, height: number): Row[] {
  const { fg, bg, bold } = theme;
  const words = themes.sample;
  const on = (style: Style, ...row: Row): Row =>
    spread(row, [], width).map((piece) => ({ ...piece, style: piece.style ?? style }));
  const change = (sign: "+" | "-", word: string): Row => {
    const [ink, line, strong] =
      sign === "+" ? [fg.success, bg.addedLine, bg.addedWord] : [fg.error, bg.removedLine, bg.removedWord];
    const call = [span("return ", fg.accent), span("Math."), span(word, fg.secondary, strong), span("(total);")];
    return on(line, span(" 12 ", fg.faint), span(`${sign} `, ink), ...call);
  };
  const outcomes = [span(`✓ ${words.done}   `, fg.success), span(`? ${words.waiting}   `, fg.warning)];
  /** Each with the least height at which it shows. */
  const rows: [number, Row][] = [
    [1, on(bg.userMessage, span("❯ ", fg.primary, bold), span(words.prompt))],
    [13, []],
    [8, [span("▾ ", fg.primary), span(words.calls, fg.toolGroup)]],
    [
      5,
      [
        span("✓ ", fg.success),
        span(words.edit, bold),
        span(" src/bill.js", fg.secondary),
        span("  +1", fg.success),
        span(" −1", fg.error),
      ],
    ],
    [3, change("-", "floor")],
    [3, change("+", "round")],
    [14, []],
    [
      6,
      spread(
        [span(words.reply), span(words.selected, bg.selection), span(words.aside, fg.muted)],
        [span("┃", fg.scrollbar)],
        width,
      ),
    ],
    [15, []],
    [10, on(bg.code, span(`  // ${words.comment}`, fg.faint))],
    [
      7,
      on(
        bg.code,
        span("  const ", fg.accent),
        span("bill = "),
        span("split", fg.secondary),
        span("("),
        span('"lunch"', fg.success),
        span(", "),
        span("3", fg.warning),
        span(");"),
      ),
    ],
    [16, []],
    [4, [...outcomes, span(`✗ ${words.failed}`, fg.error)]],
    [17, []],
    [12, [span("─".repeat(width), fg.border)]],
    [
      9,
      spread(
        [span("❯ ", fg.primary, bold), span(" ", bg.cursor), gap(1), span(words.input, fg.faint)],
        [button(words.send, fg.primary, true, theme)],
        width,
      ),
    ],
    [11, on(bg.footer, span("F8", fg.footerKey, bold), span(` ${words.help}`, fg.footerText))],
  ];
  return rows.flatMap(([least, row]) => (height >= least ? [row] : []));
}
