import type { Question } from "../../tools/events.ts";
import { type Block, type Row, stack } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import {
  airIf,
  BOX_MARGINS,
  box,
  button,
  gap,
  joinFitting,
  onClick,
  paragraph,
  rowWidth,
  span,
} from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { isPageKey, Scroll } from "../views/scroll.ts";
import { tasks } from "../words/tasks.ts";
import type { Dialog, DialogHost } from "./dialog.ts";
import { type PageLook, type PageView, QuestionPage } from "./questions-page.ts";

const MAX_HEADER_CELLS = 12;
// Nobody reads a question faster than this.
const QUIET_MS = 800;
const { ask } = tasks;

/**
 * The agent's questions, a tab for each and then a review. So that no key in flight answers, the keys stay with the
 * input until Tab, or until they have been still for a while with no draft.
 */
export class QuestionsDialog implements Dialog {
  hasKeyboard = false;
  readonly #callId: string;
  readonly #host: DialogHost;
  readonly #pages: QuestionPage[];
  #quiet: NodeJS.Timeout | undefined;
  /** One past the last page is the review. */
  #tab = 0;
  #skips = false;
  readonly #scroll = new Scroll();
  #lastFocusRow = 0;

  constructor({ callId, questions }: { callId: string; questions: Question[] }, host: DialogHost) {
    [this.#callId, this.#host] = [callId, host];
    this.#pages = questions.map((question) => new QuestionPage(question));
    this.#awaitQuiet();
  }

  get hints(): Hint[] {
    const page = this.#pages[this.#tab];
    const ticks = page?.question.multi_select && !page.isTyping;
    const own = [
      ...(ticks ? [{ key: "space", label: ask.toggle }] : []),
      { key: "enter", label: page && (ticks || page.isTyping) ? ask.next : ask.choose },
      { key: "tab", label: ask.move },
    ];
    return [...(this.hasKeyboard ? own : [{ key: "tab", label: ask.answer }]), { key: "ctrl+c", label: ask.interrupt }];
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : undefined;
    const page = this.#pages[this.#tab];
    const moves = !page?.isTyping || page.typed.isEmpty;
    if (key === "ctrl+c") this.#host.send({ type: "interrupt" });
    // Left to the input, it would interrupt the turn.
    else if (key === "escape") this.blur();
    else if (!this.hasKeyboard) {
      this.hasKeyboard = key === "tab";
      if (this.#quiet) this.#awaitQuiet();
      return this.hasKeyboard;
    } else if (isPageKey(key)) this.#scroll.press(key);
    else if (key === "tab" || (key === "right" && page && moves)) this.#go(this.#tab + 1);
    else if (key === "shift+tab" || (key === "left" && page && moves)) this.#go(this.#tab - 1);
    else if (page) this.#onPage(page, stroke);
    else if (key === "enter") this.#send(this.#skips);
    else if (key && /^(left|right|up|down)$/.test(key)) this.#skips = !this.#skips;
    return true;
  }

  scrollBy(lines: number): void {
    this.#scroll.top += lines;
  }

  blur(): void {
    this.hasKeyboard = false;
    this.dispose();
  }

  dispose(): void {
    clearTimeout(this.#quiet);
    this.#quiet = undefined;
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const inner = Math.max(1, width - BOX_MARGINS);
    const air = airIf(maxHeight >= 14);
    const look: PageLook = { width: inner, theme, hasKeyboard: this.hasKeyboard, click: (index) => this.#click(index) };
    const { rows, caret, focusRow } = this.#pages[this.#tab]?.render(look, air) ?? this.#review(look, air);
    const tabs = maxHeight >= 6 ? [this.#tabs(inner, theme), ...air] : [];
    const height = Math.max(1, Math.min(rows.length, maxHeight - 2 - tabs.length));
    // The view follows the highlight when that moves, and is otherwise the user's to scroll.
    if (focusRow !== this.#lastFocusRow)
      this.#scroll.top = Math.min(focusRow, Math.max(this.#scroll.top, focusRow - height + 1));
    this.#lastFocusRow = focusRow;
    const shown = this.#scroll.show(rows, height);
    const { top } = this.#scroll;
    const inView = caret && caret.y >= top && caret.y < top + height;
    const body = { rows: shown, caret: inView ? { x: caret.x, y: caret.y - top } : undefined };
    return box(stack({ rows: tabs }, body), width, theme.fg.warning, {
      title: [span(clip(ask.title, inner - 2), theme.bold)],
      bottomLeft: this.#scroll.more(theme.fg.warning, theme),
      bottomRight: this.hasKeyboard ? [] : [span(ask.tabToAnswer, theme.fg.warning)],
    });
  }

  #awaitQuiet(): void {
    const settle = (): void => {
      if (this.#quiet !== timer || this.#host.hasDraft()) return;
      this.hasKeyboard = true;
      this.#host.redraw();
    };
    clearTimeout(this.#quiet);
    // If the program was busy, a key may be waiting unread. It is read before an immediate runs.
    const timer = setTimeout(() => setImmediate(settle), QUIET_MS);
    this.#quiet = timer;
  }

  #onPage(page: QuestionPage, stroke: Keystroke): void {
    const key = stroke.type === "key" ? stroke.name : undefined;
    const { options, multi_select } = page.question;
    const choices = options.length + 1;
    if (key === "up" || key === "down") page.index = (page.index + (key === "up" ? choices - 1 : 1)) % choices;
    else if (key === "enter") {
      if (!multi_select || page.answer.length === 0) page.pick();
      this.#go(this.#tab + 1);
    } else if (stroke.type === "paste") page.type(stroke.text);
    else if (stroke.type === "text") {
      for (const letter of stroke.text) {
        if (letter === " " && !page.isTyping) page.pick();
        else page.type(letter);
      }
    } else if (key === "space" && !page.isTyping) page.pick();
    else if (key === "newline") page.type("\n");
    else if (page.isTyping) page.typed.press(stroke.name);
  }

  #click(index: number): void {
    const page = this.#pages[this.#tab];
    this.hasKeyboard = true;
    if (!page) return;
    page.index = index;
    if (page.isTyping) return;
    page.pick();
    if (!page.question.multi_select) this.#go(this.#tab + 1);
  }

  #go(tab: number): void {
    const count = this.#pages.length + 1;
    [this.#tab, this.#scroll.top, this.#lastFocusRow] = [(tab + count) % count, 0, 0];
    [this.hasKeyboard, this.#skips] = [true, false];
  }

  #send(skips: boolean): void {
    const answers = skips ? undefined : this.#pages.map(({ answer }) => answer);
    this.#host.send({ type: "answer_questions", callId: this.#callId, answers });
  }

  /** Where the names do not fit, the tabs that are not open show their numbers. */
  #tabs(width: number, theme: Theme): Row {
    const make = (short: boolean): Row[] =>
      [...this.#pages, undefined].map((page, index) => {
        const isOpen = index === this.#tab;
        const name = page ? clip(page.question.header?.trim() || ask.tab(index + 1), MAX_HEADER_CELLS) : ask.review;
        const label = `${page?.answer.length ? "✓ " : ""}${short && !isOpen && page ? index + 1 : name}`;
        return onClick([button(label, theme.fg[isOpen ? "primary" : "muted"], isOpen, theme)], () => this.#go(index));
      });
    const full = make(false);
    return joinFitting(rowWidth(full.flat()) + full.length <= width ? full : make(true), gap(1), width);
  }

  #review({ width, theme, hasKeyboard }: PageLook, air: Row[]): PageView {
    const answers = this.#pages.flatMap(({ question, answer }, index) => {
      const text = answer.join("; ");
      const said = paragraph(text || ask.unanswered, Math.max(1, width - 2), text ? theme.bold : theme.fg.warning);
      const rows = [...paragraph(question.question, width, theme.fg.muted), ...said.map((row) => [gap(2), ...row])];
      return rows.map((row) => onClick(row, () => this.#go(index)));
    });
    const buttons = [false, true].map((skips) => {
      const lit = hasKeyboard && skips === this.#skips;
      return onClick([button(skips ? ask.skip : ask.send, theme.fg[skips ? "muted" : "success"], lit, theme)], () =>
        this.#send(skips),
      );
    });
    const rows = [
      ...answers,
      ...air,
      ...(rowWidth(buttons.flat()) + 2 <= width ? [joinFitting(buttons, gap(2), width)] : buttons),
    ];
    return { rows, focusRow: rows.length - 1 };
  }
}
