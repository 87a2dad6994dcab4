import type { Question } from "../../tools/events.ts";
import { Draft } from "../input/draft.ts";
import { type Block, type Row, stack } from "../screen/frame.ts";
import type { Theme } from "../theme.ts";
import { MarkdownReader } from "../transcript/markdown/reader.ts";
import { MARGIN, paint } from "../transcript/row.ts";
import { field } from "../views/field.ts";
import { gap, onClick, paragraph, span, tickBox } from "../views/pieces.ts";
import { tasks } from "../words/tasks.ts";

const MAX_TYPED_ROWS = 4;
// A question is laid out all at once, and colouring more code than this would hold up a key.
const MAX_COLOURED_CHARS = 5000;

/** The rows of a page, and the one that should be in view. */
export interface PageView extends Block {
  focusRow: number;
}

export interface PageLook {
  width: number;
  theme: Theme;
  hasKeyboard: boolean;
  /** Called when one of its choices is clicked. */
  click(index: number): void;
}

/** One question and what has been answered so far. After its options comes a line to type in. */
export class QuestionPage {
  readonly question: Question;
  readonly typed: Draft = new Draft();
  readonly picked: Set<number> = new Set();
  index = 0;
  #asked: { rows: Row[]; width: number; theme: Theme } | undefined;

  constructor(question: Question) {
    this.question = question;
  }

  get isTyping(): boolean {
    return this.index === this.question.options.length;
  }

  get answer(): string[] {
    const labels = this.question.options.filter((_, index) => this.picked.has(index)).map(({ label }) => label);
    const own = this.typed.value.trim();
    return own ? [...labels, own] : labels;
  }

  /** Picks the highlighted option or, where several may be picked, ticks or unticks it. */
  pick(): void {
    if (!this.question.multi_select) this.picked.clear();
    if (!this.isTyping && !this.picked.delete(this.index)) this.picked.add(this.index);
  }

  type(text: string): void {
    this.index = this.question.options.length;
    this.typed.insert(text);
  }

  render({ width, theme, hasKeyboard, click }: PageLook, air: Row[]): PageView {
    const { options, multi_select } = this.question;
    const lead = (index: number, on: boolean): Row => [
      span(hasKeyboard && index === this.index ? "› " : "  ", theme.fg.primary),
      span(multi_select ? `${tickBox(on)} ` : on ? "● " : "○ ", theme.fg[on ? "success" : "faint"]),
    ];
    const indent = multi_select ? 6 : 4;
    const room = Math.max(1, width - indent);
    const hang = (rows: Row[], first: Row): Row[] => rows.map((row, y) => [...(y ? [gap(indent)] : first), ...row]);
    const choices = options.map(({ label, description }, index) => {
      const colour = theme.fg[hasKeyboard && index === this.index ? "primary" : "foreground"];
      const rows = [
        ...paragraph(label, room, (text) => theme.bold(colour(text))),
        ...(description ? paragraph(description, room, theme.fg.muted) : []),
      ];
      return hang(rows, lead(index, this.picked.has(index))).map((row) => onClick(row, () => click(index)));
    });
    const own = field(this.typed, theme, {
      ...{ width: room, maxRows: MAX_TYPED_ROWS, placeholder: tasks.ask.own },
      focus: () => click(options.length),
    });
    const top = [...this.#questionRows(width, theme), ...air];
    const caret = hasKeyboard && this.isTyping ? { x: own.caret.x + indent, y: own.caret.y } : undefined;
    const view = stack(
      { rows: [...top, ...choices.flat()] },
      { rows: hang(own.rows, lead(options.length, !this.typed.isEmpty)), caret },
    );
    const chosenRow = top.length + choices.slice(0, this.index).flat().length;
    return { ...view, focusRow: hasKeyboard ? (view.caret?.y ?? chosenRow) : 0 };
  }

  /** Without the margin that the conversation keeps for its marks. */
  #questionRows(width: number, theme: Theme): Row[] {
    if (this.#asked?.width === width && this.#asked.theme === theme) return this.#asked.rows;
    // Code gets its colours with the next frame, which is soon enough.
    const onLoaded = (): void => {
      this.#asked = undefined;
    };
    const isPlain = this.question.question.length > MAX_COLOURED_CHARS;
    const rows = new MarkdownReader()
      .read(this.question.question, true)
      .flatMap((part) => part({ width: width + MARGIN, theme, onLoaded, isPlain }))
      .map((row) => [{ text: paint(row).replace(" ".repeat(MARGIN), ""), width }]);
    this.#asked = { rows, width, theme };
    return rows;
  }
}
