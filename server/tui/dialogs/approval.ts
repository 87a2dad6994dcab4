import type { ApprovalRequest } from "../../agent/approval/protocol.ts";
import { Draft } from "../input/draft.ts";
import { type Block, type Row, stack } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { field } from "../views/field.ts";
import { airIf, BOX_MARGINS, box, button, gap, joinFitting, onClick, paragraph, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { words } from "../words.ts";
import { approvalBody, approvalTitle } from "./approval-body.ts";
import type { Dialog, DialogHost } from "./dialog.ts";

// A Y or N counts once no other key has followed it for this long. Otherwise it began a word.
const QUIET_MS = 350;
// Nobody reads a question faster than this, so an earlier key gets longer to prove that it was meant.
const READING_MS = 800;

/** Asks whether a tool call may run. Someone who is typing keeps typing: their keys never answer it. */
export class ApprovalDialog implements Dialog {
  readonly #request: ApprovalRequest;
  readonly #host: DialogHost;
  readonly #openedMs = Date.now();
  readonly #reason = new Draft();
  /** Unset: the input while it holds a draft, else the buttons. */
  #chosenFocus: "buttons" | "reason" | undefined;
  #held: { letter: string; approved: boolean; timer: NodeJS.Timeout } | undefined;
  #body: { rows: Row[]; width: number; theme: Theme } | undefined;
  #top = 0;
  #pageRows = 1;

  constructor(request: ApprovalRequest, host: DialogHost) {
    this.#request = request;
    this.#host = host;
  }

  get #focus(): "input" | "buttons" | "reason" {
    return this.#chosenFocus ?? (this.#host.hasDraft() ? "input" : "buttons");
  }

  get hasKeyboard(): boolean {
    return this.#focus !== "input";
  }

  get hints(): Hint[] {
    const { hints, approval } = words;
    const own = {
      input: [{ key: "tab", label: hints.answer }],
      buttons: [{ key: "tab", label: hints.reason }],
      reason: [
        { key: "enter", label: approval.decline },
        { key: "tab", label: hints.back },
      ],
    };
    return [...own[this.#focus], { key: "ctrl+c", label: hints.interrupt }];
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : undefined;
    // Y and then Enter is a habit from other prompts.
    if (this.#held && key === "enter") return true;
    if (this.#held) this.#release(stroke.type !== "key" || key === "newline");
    const focus = this.#focus;
    if (key === "ctrl+c") this.#host.send({ type: "interrupt" });
    else if (key === "pageUp" || key === "pageDown") this.scrollBy(key === "pageUp" ? -this.#pageRows : this.#pageRows);
    else if (key === "tab" || key === "shift+tab") this.#chosenFocus = focus === "buttons" ? "reason" : "buttons";
    else if (key === "escape") this.blur();
    else if (focus === "input") return false;
    else if (focus === "reason") return this.#editReason(stroke);
    else if (key === "up" || key === "down") this.scrollBy(key === "up" ? -1 : 1);
    else if (stroke.type === "text" && /^[yn]$/i.test(stroke.text)) this.#hold(stroke.text);
    else if (key !== "enter") {
      this.blur();
      return false;
    }
    return true;
  }

  scrollBy(lines: number): void {
    this.#top += lines;
  }

  blur(): void {
    this.#chosenFocus = undefined;
  }

  dispose(): void {
    this.#release(false);
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const inner = Math.max(1, width - BOX_MARGINS);
    const title = approvalTitle(this.#request);
    if (this.#body?.width !== inner || this.#body.theme !== theme) {
      const fullTitle = widthOf(title) > inner - 2 ? paragraph(title, inner, theme.bold) : [];
      const body = approvalBody(this.#request, inner, theme, () => {
        this.#body = undefined;
        this.#host.redraw();
      });
      this.#body = { rows: [...fullTitle, ...body], width: inner, theme };
    }
    const { rows } = this.#body;
    const asksReason = this.#focus === "reason" || !this.#reason.isEmpty;
    const controls = stack(
      { rows: airIf(maxHeight >= 10) },
      asksReason ? this.#reasonRow(inner, theme) : { rows: [] },
      { rows: [this.#buttons(inner, theme)] },
    );
    this.#pageRows = Math.max(1, Math.min(rows.length, maxHeight - 2 - controls.rows.length));
    this.#top = Math.max(0, Math.min(this.#top, rows.length - this.#pageRows));
    const below = rows.length - this.#top - this.#pageRows;
    const more = [button(words.approval.below(below), theme.fg.warning, true, theme)];
    const air = airIf(maxHeight >= rows.length + controls.rows.length + 10);
    const body = stack({ rows: [...air, ...rows.slice(this.#top, this.#top + this.#pageRows)] }, controls, {
      rows: air,
    });
    return box(body, width, theme.fg.warning, {
      title: [span(clip(title, inner - 2), theme.bold)],
      bottomLeft: below > 0 ? onClick(more, () => this.scrollBy(this.#pageRows)) : [],
      bottomRight: this.#top > 0 && inner >= 36 ? [span(words.approval.above(this.#top), theme.fg.warning)] : [],
    });
  }

  #buttons(width: number, theme: Theme): Row {
    const { approval } = words;
    const make = (approved: boolean, letter: string, label: string): Row => {
      const usable = !approved || this.#reason.isEmpty;
      const colour = theme.fg[usable ? (approved ? "success" : "error") : "faint"];
      const lit = usable && this.#focus === "buttons" && (this.#held?.approved ?? approved) === approved;
      const text = width >= 24 ? `${letter} ${label}` : letter;
      return onClick([button(text, colour, lit, theme)], () => this.#answer(approved));
    };
    const tip = this.#focus === "input" ? [[span(approval.tabToAnswer, theme.fg.warning)]] : [];
    return joinFitting([make(true, "Y", approval.approve), make(false, "N", approval.decline), ...tip], gap(2), width);
  }

  #reasonRow(width: number, theme: Theme): Block {
    const label = span(`${words.approval.reason}  `, theme.fg.muted);
    const { rows, caret } = field(this.#reason, theme, {
      width: width - label.width,
      maxRows: 1,
      placeholder: words.approval.reasonPlaceholder,
      focus: () => {
        this.#chosenFocus = "reason";
      },
    });
    const at = this.#focus === "reason" ? { x: caret.x + label.width, y: 0 } : undefined;
    return { rows: rows.map((row) => [label, ...row]), caret: at };
  }

  #editReason(stroke: Keystroke): boolean {
    if (stroke.type !== "key") this.#reason.insert(stroke.text);
    else if (stroke.name === "enter") this.#answer(false);
    else this.#reason.press(stroke.name);
    return true;
  }

  #hold(letter: string): void {
    const approved = letter.toLowerCase() === "y";
    const settle = (): void => {
      this.#release(false);
      this.#answer(approved);
      this.#host.redraw();
    };
    // If the program was busy, the next key may be waiting unread. It is read before an immediate runs.
    const timer = setTimeout(
      () => setImmediate(() => this.#held?.timer === timer && settle()),
      Math.max(QUIET_MS, this.#openedMs + READING_MS - Date.now()),
    );
    this.#held = { letter, approved, timer };
  }

  #release(asText: boolean): void {
    const held = this.#held;
    this.#held = undefined;
    clearTimeout(held?.timer);
    if (!held || !asText) return;
    this.#host.type(held.letter);
    this.blur();
  }

  #answer(approved: boolean): void {
    // Approving would throw the reason away unread.
    if (approved && !this.#reason.isEmpty) return;
    const reason = this.#reason.value.trim() || undefined;
    this.#host.send({ type: "answer", requestId: this.#request.id, approved, reason });
  }
}
