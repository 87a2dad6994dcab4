import { Draft } from "../input/draft.ts";
import { type Block, type Row, stack } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { promptLine } from "../views/field.ts";
import { airIf, BOX_MARGINS, box, gap, onClick, paragraph, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { isPageKey, Scroll, stepsOf, within } from "../views/scroll.ts";
import { words } from "../words.ts";
import type { Dialog, DialogHost, Manner } from "./dialog.ts";

export interface PickerItem {
  label: string;
  detail?: string;
  /** It is the one in use, and so is highlighted at first. */
  current?: boolean;
  /** It destroys something. */
  danger?: boolean;
  /** Tab puts this into the field. */
  completion?: string;
  /** Called after the picker has closed. */
  run?(): void;
}

export interface PickerSpec {
  title: string;
  /** Text above the list. It scrolls. */
  body?: string;
  /** A line to type in. */
  field?: { placeholder: string; initial?: string };
  /** The first is highlighted, so make it the harmless one. A function is given what is in the field. */
  items: PickerItem[] | ((typed: string) => PickerItem[]);
  /** What to say while there are none. */
  empty?: string;
}

const MAX_LIST_ROWS = 10;

/** A list to choose from. One that opened by itself leaves the keys to the input until Tab, so that none in flight picks. */
export class Picker implements Dialog {
  hasKeyboard: boolean;
  readonly #spec: PickerSpec;
  readonly #host: DialogHost;
  readonly #as: Manner["as"];
  readonly #typed = new Draft();
  #items: PickerItem[] = [];
  #index = 0;
  #listed = 0;
  #body: { rows: Row[]; width: number; theme: Theme } | undefined;
  readonly #scroll = new Scroll();

  constructor(spec: PickerSpec, host: DialogHost, as: Manner["as"]) {
    [this.#spec, this.#host, this.#as, this.hasKeyboard] = [spec, host, as, !as];
    this.#typed.insert(spec.field?.initial ?? "");
    this.#list();
  }

  get hints(): Hint[] {
    const { hints } = words;
    if (!this.hasKeyboard) return [{ key: "tab", label: hints.answer }];
    return [
      { key: "enter", label: hints.choose },
      ...(this.#items[this.#index]?.completion ? [{ key: "tab", label: hints.complete }] : []),
      { key: "escape", label: hints.back },
    ];
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : undefined;
    if (!this.hasKeyboard) {
      this.hasKeyboard = key === "tab";
      return this.hasKeyboard;
    }
    const { length } = this.#items;
    const item = this.#items[this.#index];
    if (key === "escape" || key === "ctrl+c") this.blur();
    else if (key === "enter") this.#choose(item);
    else if (isPageKey(key) && this.#scroll.overflows) this.#scroll.press(key);
    else if (isPageKey(key)) this.scrollBy(stepsOf(key, MAX_LIST_ROWS));
    else if (key === "tab" && item?.completion) {
      this.#typed.clear();
      this.#typed.insert(item.completion);
      this.#list();
    } else if (key === "up" || key === "shift+tab") this.#index = (this.#index + length - 1) % length || 0;
    else if (key === "down" || key === "tab") this.#index = (this.#index + 1) % length || 0;
    else if (this.#spec.field) {
      const before = this.#typed.outline;
      if (stroke.type === "key") this.#typed.press(stroke.name);
      else this.#typed.insert(stroke.text.replace(/[\r\n]+/g, " "));
      if (this.#typed.outline !== before) this.#list();
    }
    return true;
  }

  /** The text, if there is more of it than shows, and otherwise the list. */
  scrollBy(lines: number): void {
    if (this.#scroll.overflows) this.#scroll.top += lines;
    else if (this.#items.length > this.#listed) this.#index = within(this.#index + lines, this.#items.length);
  }

  blur(): void {
    if (this.#as) this.hasKeyboard = false;
    else this.#host.close();
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const inner = Math.max(1, width - BOX_MARGINS);
    if (this.#body?.width !== inner || this.#body.theme !== theme) {
      const text = this.#spec.body?.trimEnd();
      this.#body = { rows: text ? paragraph(text, inner, theme.fg.foreground) : [], width: inner, theme };
    }
    const { rows } = this.#body;
    const air = airIf(maxHeight >= 12);
    const line = this.#fieldRow(inner, theme);
    const room = maxHeight - 2 - line.rows.length - (rows.length ? air.length : 0);
    const list = this.#listRows(inner, Math.max(1, Math.min(MAX_LIST_ROWS, room - Math.min(1, rows.length))), theme);
    const body = [...this.#scroll.show(rows, room - list.length), ...(rows.length ? air : [])];
    this.#listed = list.length;
    const place = list.length < this.#items.length ? `${this.#index + 1}/${this.#items.length}` : "";
    const note = this.hasKeyboard ? place : words.approval.tabToAnswer;
    return box(
      stack({ rows: body }, line, { rows: list }),
      width,
      theme.fg[this.#as === "question" ? "warning" : this.hasKeyboard ? "primary" : "border"],
      {
        title: [span(clip(this.#spec.title, inner - 2), theme.bold)],
        bottomLeft: this.#scroll.more(theme.fg.warning, theme),
        bottomRight: note ? [span(note, theme.fg[this.hasKeyboard ? "muted" : "warning"])] : [],
      },
    );
  }

  #list(): void {
    const { items } = this.#spec;
    this.#items = Array.isArray(items) ? items : items(this.#typed.value);
    this.#index = Math.max(
      0,
      this.#items.findIndex(({ current }) => current),
    );
  }

  #choose(item: PickerItem | undefined): void {
    if (!item) return;
    this.#host.close();
    item.run?.();
  }

  #fieldRow(width: number, theme: Theme): Block {
    if (!this.#spec.field) return { rows: [] };
    const focus = (): void => {
      this.hasKeyboard = true;
    };
    const { rows, caret } = promptLine(this.#typed, theme, { ...this.#spec.field, width, focus });
    return { rows, caret: this.hasKeyboard ? caret : undefined };
  }

  #listRows(width: number, maxRows: number, theme: Theme): Row[] {
    if (!this.#items.length && this.#spec.empty) return [[gap(2), span(this.#spec.empty, theme.fg.faint)]];
    const first = Math.max(0, Math.min(this.#index - (maxRows >> 1), this.#items.length - maxRows));
    const shown = this.#items.slice(first, first + maxRows);
    const column = Math.max(0, ...shown.map(({ label, detail }) => (detail ? widthOf(label) : 0))) + 2;
    return shown.map((item, offset) => {
      const chosen = this.hasKeyboard && first + offset === this.#index;
      const label = span(
        clip(item.label, width - 2),
        theme.fg[item.danger ? "error" : chosen ? "primary" : item.current ? "faint" : "foreground"],
        theme.bold,
      );
      const pad = Math.max(2, column - label.width);
      const room = width - 2 - label.width - pad;
      const detail = span(room >= 8 ? clip(item.detail ?? "", room) : "", theme.fg.muted);
      const row = [
        span(chosen ? "› " : item.current ? "○ " : "  ", theme.fg.primary),
        label,
        gap(pad),
        detail,
        gap(room - detail.width),
      ];
      return onClick(chosen ? row.map((piece) => ({ ...piece, style: theme.bg.userMessage })) : row, () =>
        this.#choose(item),
      );
    });
  }
}
