import type { ApprovalRequest, Remember } from "../../agent/approval/protocol.ts";
import { Draft } from "../input/draft.ts";
import { type Block, DOUBLE_CLICK_MS, type Row, stack } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Role, Theme } from "../theme.ts";
import { field } from "../views/field.ts";
import { LazyRows } from "../views/lazy-rows.ts";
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
import { approval, describe, titleOf } from "../words/approval.ts";
import { words } from "../words.ts";
import { approvalBody } from "./approval-body.ts";
import { CommandEditor } from "./approval-editor.ts";
import { HeldLetter } from "./approval-letter.ts";
import { nextScope, rememberRows } from "./approval-remember.ts";
import type { Dialog, DialogHost } from "./dialog.ts";

let lastAnswerMs = 0;

/** Asks whether a tool call may run. Someone who is typing keeps typing: their keys never answer it. */
export class ApprovalDialog implements Dialog {
  readonly #host: DialogHost;
  readonly #reason = new Draft();
  readonly #held = new HeldLetter();
  #request: ApprovalRequest;
  /** Unset: the input while it holds a draft, else the buttons. */
  #chosenFocus: "buttons" | "reason" | undefined;
  #editor: CommandEditor | undefined;
  #edited: string | undefined;
  #remember: Remember | undefined;
  #body: { rows: LazyRows; width: number; theme: Theme } | undefined;
  readonly #scroll = new Scroll();

  constructor(request: ApprovalRequest, host: DialogHost) {
    [this.#request, this.#host] = [request, host];
    this.update(request);
  }

  get #focus(): "input" | "buttons" | "reason" {
    return this.#chosenFocus ?? (this.#host.hasDraft() ? "input" : "buttons");
  }

  get hasKeyboard(): boolean {
    return this.#editor !== undefined || this.#focus !== "input";
  }

  get hints(): Hint[] {
    const { hints } = words;
    const own = {
      input: [{ key: "tab", label: hints.answer }],
      buttons: [{ key: "tab", label: hints.reason }],
      reason: [
        { key: "enter", label: this.#answers.no },
        { key: "tab", label: hints.answer },
      ],
    };
    return this.#editor?.hints ?? [...own[this.#focus], { key: "ctrl+c", label: hints.interrupt }];
  }

  /** The same request, with the judge's word on it. A flagged one starts in the reason, where no stray Y approves it. */
  update(request: ApprovalRequest): void {
    [this.#request, this.#body] = [request, undefined];
    if (request.review?.state !== "flagged") return;
    this.#held.restart();
    this.#chosenFocus = this.#host.hasDraft() ? undefined : "reason";
  }

  handle(stroke: Keystroke): boolean {
    if (this.#editor) {
      this.#editor.handle(stroke);
      return true;
    }
    const key = stroke.type === "key" ? stroke.name : undefined;
    // Y and then Enter is a habit from other prompts.
    if (this.#held.letter && key === "enter") return true;
    const letter = this.#held.release();
    if (letter && (!key || key === "newline")) {
      this.#host.type(letter);
      this.blur();
    }
    const focus = this.#focus;
    if (key === "ctrl+c") this.#host.send({ type: "interrupt" });
    else if (isPageKey(key)) this.#scroll.press(key);
    else if (key === "tab" || key === "shift+tab") this.#moveTo(focus === "buttons" ? "reason" : "buttons");
    else if (key === "escape") this.blur();
    else if (focus === "input") return false;
    else if (focus === "reason") return this.#editReason(stroke);
    else if (key === "up" || key === "down") this.#scroll.press(key);
    else if (key !== "enter" && !(stroke.type === "text" && this.#press(stroke.text))) {
      this.blur();
      return false;
    }
    return true;
  }

  scrollBy(lines: number): void {
    this.#scroll.top += lines;
  }

  blur(): void {
    [this.#chosenFocus, this.#remember, this.#editor] = [undefined, undefined, undefined];
  }

  dispose(): void {
    this.#held.release();
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    if (this.#editor) return this.#editor.render(width, maxHeight, theme);
    const inner = Math.max(1, width - BOX_MARGINS);
    const rows = this.#bodyRows(inner, theme);
    const asksReason = this.#focus === "reason" || !this.#reason.isEmpty;
    const controls = stack(
      { rows: airIf(maxHeight >= 10) },
      asksReason ? this.#reasonRow(inner, theme) : { rows: [] },
      { rows: airIf(asksReason && maxHeight >= 14) },
      { rows: this.#buttons(inner, maxHeight >= 8, theme) },
    );
    const toggle = (): void => this.#actions.a?.();
    const after = this.#remember ? rememberRows(this.#request, this.#remember, toggle, inner, theme) : [];
    const shown = rows.show(this.#scroll, Math.max(1, maxHeight - 2 - controls.rows.length), after);
    const air = airIf(maxHeight >= rows.length + after.length + controls.rows.length + 10);
    const body = stack({ rows: [...air, ...shown] }, controls, { rows: air });
    return box(body, width, theme.fg[this.#request.review?.state === "judging" ? "accent" : "warning"], {
      title: [span(clip(titleOf(this.#request), inner - 2), theme.bold)],
      bottomLeft: this.#scroll.top > 0 && inner >= 40 ? [span(approval.above(this.#scroll.top), theme.fg.warning)] : [],
      // On the left it would lie right under Approve, where a click that is a row off would answer.
      bottomRight: this.#scroll.more(theme.fg.warning, theme),
    });
  }

  #bodyRows(width: number, theme: Theme): LazyRows {
    const request = this.#request;
    if (this.#body?.width !== width || this.#body.theme !== theme) {
      const title = titleOf(request);
      const fullTitle = widthOf(title) > width - 2 ? paragraph(title, width, theme.bold) : [];
      const body = approvalBody(request, this.#edited, width, theme, () => {
        this.#body = undefined;
        this.#host.redraw();
      });
      this.#body = { rows: new LazyRows([...fullTitle, ...body]), width, theme };
    }
    return this.#body.rows;
  }

  get #answers(): { yes: string; no: string } {
    const { goOn, cancel, approve, decline } = approval;
    return this.#request.confirms ? { yes: goOn, no: cancel } : { yes: approve, no: decline };
  }

  /** What each letter does, of those that can be used now. */
  get #actions(): Partial<Record<string, () => void>> {
    const { editable, rememberable } = this.#request;
    const remember = this.#remember;
    const isGuest = this.#host.ui.guest !== undefined;
    return {
      // Approving would throw the reason away unread.
      ...(this.#reason.isEmpty && { y: (): void => this.#answer(true) }),
      n: (): void => this.#answer(false),
      ...(editable && { e: (): void => this.#edit() }),
      ...(rememberable && this.#edited === undefined && { r: (): void => this.#choose(nextScope(remember, isGuest)) }),
      ...(rememberable?.trailing &&
        remember && { a: (): void => this.#choose({ ...remember, trailing: !remember.trailing }) }),
    };
  }

  /** False for a letter that means nothing here. */
  #press(text: string): boolean {
    const letter = text.toLowerCase();
    const act = /^[a-z]$/.test(letter) && this.#actions[letter];
    if (!act) return letter === "y";
    // Once the user is plainly in the dialog, only an answer still has to prove that it was meant.
    if (!/[yn]/.test(letter) && (this.#chosenFocus || this.#remember)) act();
    else {
      this.#held.hold(text, () => {
        act();
        this.#host.redraw();
      });
    }
    return true;
  }

  #buttons(width: number, mayWrap: boolean, theme: Theme): Row[] {
    const actions = this.#actions;
    const make = (letter: string, label: string, role: Role, mayLight: boolean): Row => {
      const act = actions[letter];
      const lit =
        mayLight && act !== undefined && this.#focus === "buttons" && (this.#held.letter ?? letter) === letter;
      const text = width >= 24 ? `${letter.toUpperCase()} ${label}` : letter.toUpperCase();
      return onClick(
        [button(text, theme.fg[act ? role : "faint"], lit, theme)],
        // The second half of a double click would land on the next question, unread.
        () => Date.now() - lastAnswerMs > DOUBLE_CLICK_MS && act?.(),
      );
    };
    const scope = this.#remember?.scope;
    const { yes, no } = this.#answers;
    const answers = [make("y", yes, "success", true), make("n", no, "error", true)];
    const others = [
      this.#focus === "input" && [span(approval.tabToAnswer, theme.fg.warning)],
      actions.r && make("r", scope ? approval.scopes[scope] : approval.remember, scope ? "primary" : "muted", false),
      actions.e && make("e", approval.edit, "muted", false),
    ].filter((row) => Array.isArray(row));
    const all = [...answers, ...others];
    const wraps = mayWrap && rowWidth(joinFitting(all, gap(2), Number.POSITIVE_INFINITY)) > width;
    return (wraps ? [answers, others] : [all]).map((items) => joinFitting(items, gap(2), width));
  }

  #reasonRow(width: number, theme: Theme): Block {
    const label = span(`${approval.reason}  `, theme.fg.muted);
    const { rows, caret } = field(this.#reason, theme, {
      width: width - label.width,
      maxRows: 1,
      placeholder: approval.reasonPlaceholder,
      focus: () => this.#moveTo("reason"),
    });
    const at = this.#focus === "reason" ? { x: caret.x + label.width, y: 0 } : undefined;
    const style = theme.bg.surface;
    return { rows: rows.map((row) => [label, ...row.map((piece) => ({ ...piece, style }))]), caret: at };
  }

  #editReason(stroke: Keystroke): boolean {
    if (this.#request.review?.state === "flagged" && this.#held.isEarly && this.#reason.isEmpty) {
      // The field took the keyboard by itself, and these keys were already on their way to the input.
      if (stroke.type !== "key") this.blur();
      return stroke.type === "key";
    }
    if (stroke.type !== "key") this.#reason.insert(stroke.text);
    else if (stroke.name === "enter") this.#answer(false);
    else this.#reason.press(stroke.name);
    return true;
  }

  #moveTo(focus: "buttons" | "reason"): void {
    this.#chosenFocus = focus;
    if (focus === "reason") this.#takeOver();
  }

  #choose(remember: Remember | undefined): void {
    this.#remember = remember;
    // What it means is said at the end.
    this.#scroll.top = remember ? Number.POSITIVE_INFINITY : 0;
    this.#takeOver();
  }

  #edit(): void {
    const original = describe(this.#request).what;
    this.#takeOver();
    this.#editor = new CommandEditor(this.#edited ?? original, (command = this.#edited) => {
      this.blur();
      [this.#edited, this.#body, this.#scroll.top] = [command === original ? undefined : command, undefined, 0];
      this.#chosenFocus = "buttons";
    });
  }

  #takeOver(): void {
    if (this.#request.review?.state === "judging") this.#host.send({ type: "take_over", requestId: this.#request.id });
  }

  #answer(approved: boolean): void {
    lastAnswerMs = Date.now();
    const more = approved
      ? { edited: this.#edited, remember: this.#remember }
      : { reason: this.#reason.value.trim() || undefined };
    this.#host.send({ type: "answer", requestId: this.#request.id, approved, ...more });
  }
}
