import { clip } from "../screen/width.ts";
import { countLines } from "../screen/wrap.ts";
import { explain } from "../words/problems.ts";
import { transcript as words } from "../words/transcript.ts";
import type { Block, Writing } from "./blocks.ts";
import { cardParts, isQuiet } from "./card.ts";
import { cellsOf, spaces } from "./cells.ts";
import { filled, type Look, MARGIN, MEASURE, type Part, type Row, SPINNER } from "./row.ts";
import { duration, note, PIECE_LENGTH, textParts } from "./text.ts";
import { type Gutter, indentBy, wrap } from "./wrap.ts";

const PROMPT_ROWS = 12;

type BlockOf<Kind extends Block["kind"]> = Extract<Block, { kind: Kind }>;

function marked(mark: string): Gutter {
  return { ...indentBy(MARGIN), first: `${mark} ` };
}

function promptRows(text: string, { width, theme }: Look, index: number, style?: Look["theme"]["bold"]): Row[] {
  const fill = theme.bg.userMessage;
  const rest = fill(spaces(MARGIN));
  const first = index ? rest : fill(`${theme.bold(theme.fg.primary("❯"))} `);
  return filled(wrap([{ text, style }], width - 1, { first, rest, cells: MARGIN }), fill, width);
}

function promptParts(source: string, expanded: boolean): Part[] {
  const text = source.trimEnd();
  if (expanded) return textParts(text, promptRows);
  return [
    (look: Look): Row[] => {
      const reach = (PROMPT_ROWS + 2) * look.width;
      const rows = promptRows(text.slice(0, reach), look, 0);
      if (text.length <= reach && rows.length <= PROMPT_ROWS + 1) return rows;
      const lines = countLines(text);
      const size = lines > PROMPT_ROWS ? words.linesInAll(lines) : words.charactersInAll(text.length);
      const more = promptRows(size, look, 1, look.theme.fg.muted);
      return [...rows.slice(0, PROMPT_ROWS), ...more.map((row) => ({ ...row, ornament: true }))];
    },
  ];
}

function thinkingParts({ text, streaming }: Writing, expanded: boolean): Part[] {
  const header: Part = ({ width, theme }: Look): Row[] => {
    const title = streaming ? words.thinking : words.thought;
    const opening = text.slice(0, PIECE_LENGTH).replaceAll("**", "").trim().split(/\r?\n/, 1)[0] ?? "";
    const preview = expanded ? "" : clip(`  ${opening}`, Math.min(width, MEASURE) - MARGIN - cellsOf(title));
    const spans = [
      { text: title, style: theme.fg.muted },
      { text: preview, style: (text: string): string => theme.italic(theme.fg.faint(text)) },
    ];
    const mark = streaming ? theme.fg.primary(SPINNER) : theme.fg.faint(expanded ? "▾" : "▸");
    return wrap(spans, width, marked(mark)).map((row) => ({ ...row, spins: streaming }));
  };
  const body = (piece: string, { width, theme }: Look): Row[] =>
    wrap(
      [{ text: piece, style: (text) => theme.italic(theme.fg.muted(text)) }],
      Math.min(width, MEASURE),
      indentBy(MARGIN),
    );
  return expanded ? [header, ...textParts(text.trim(), body)] : [header];
}

function noticeParts({ level, problem }: BlockOf<"notice">): Part[] {
  const told = explain(problem);
  const message = textParts(told.message, (text, { width, theme }, index) => {
    const style = theme.fg[level];
    const mark = index ? " " : style(level === "error" ? "✗" : "!");
    return wrap([{ text, style }], Math.min(width, MEASURE), marked(mark));
  });
  return [...message, ...textParts(told.detail, (text, look) => note(text, "muted")(look))];
}

function endPart({ outcome, durationMs }: BlockOf<"end">): Part {
  if (outcome === "done") return note(words.doneIn(duration(durationMs)), "faint");
  return ({ width, theme: { fg } }: Look): Row[] => {
    const spans = [
      { text: words.interrupted, style: fg.warning },
      { text: words.after(duration(durationMs)), style: fg.faint },
    ];
    return wrap(spans, width, marked(fg.warning("■")));
  };
}

/** How a block looks. A reply's text is shown here as its source; `markdown/` does better once it has loaded. */
export function partsOf(block: Block, expanded: boolean): Part[] {
  switch (block.kind) {
    case "prompt":
      return promptParts(block.text, expanded);
    case "reasoning":
      return thinkingParts(block, expanded);
    case "text":
      return textParts(block.text.trim(), (text, { width }) =>
        wrap([{ text }], Math.min(width, MEASURE), indentBy(MARGIN)),
      );
    case "tool":
      return cardParts(block, expanded);
    case "notice":
      return noticeParts(block);
    case "end":
      return [endPart(block)];
  }
}

export function needsGap(above: Block | undefined, block: Block): boolean {
  const quiet = (block: Block): boolean => block.kind === "reasoning" || (block.kind === "tool" && isQuiet(block));
  return above !== undefined && !(quiet(above) && quiet(block));
}
