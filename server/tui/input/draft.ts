import { basename } from "node:path";
import type { Prompt } from "../../agent/protocol.ts";
import { printableLine } from "../../base/printable.ts";
import type { Point } from "../screen/frame.ts";
import { clusters } from "../screen/width.ts";
import { countLines, glyphsWidth, showCluster, type WrappedRow, wrapRows } from "../screen/wrap.ts";
import { words } from "../words.ts";

// Folded text stands in the draft as one private-use character, so that it moves and is deleted as one.
const FIRST_FOLD = 0x100000;
const FOLDS = /[\u{100000}-\u{10fffd}]/gu;
const AROUND_FOLDS = new RegExp(`(${FOLDS.source})`, "u");
// Laying out more than this at every key would be felt.
const MAX_UNFOLDED_CHARS = 20_000;
// More than this at once is a piece of a paste that the terminal did not mark as one.
const MAX_TYPED_CHARS = 200;
const MAX_UNDO_STEPS = 200;

interface Fold {
  text: string;
  label: string;
  /** The path of the attachment that it stands for. */
  file?: string;
}

export const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;
const ATTACHMENT_LABEL = /(\[(?:Image #\d+|File #\d+: [^\]\n]*)\])/;

/**
 * The same text. Cut from a string with a fold in it, even ASCII takes two bytes a character, and so would a huge paste
 * joined to it, which doubles the cost of saving and sending that.
 */
const narrowed = (text: string): string => JSON.parse(JSON.stringify(text));

/** Text being edited, with its caret. It keeps exactly what it is given, tabs and control characters included. */
export class Draft {
  /** The guest whose suggestion this began as. */
  from: string | undefined;
  #text = "";
  #caret = 0;
  #folds: Fold[] = [];
  #undo: { text: string; caret: number }[] = [];
  #removed = "";
  #width = 80;
  #rows: WrappedRow[] | undefined;

  get isEmpty(): boolean {
    return this.#text === "";
  }

  /** The text with a stand-in for each folded part: cheap to look at, however much was pasted. */
  get outline(): string {
    return this.#text;
  }

  get beforeCaret(): string {
    return this.#text.slice(0, this.#caret);
  }

  get value(): string {
    if (!this.#folds.length) return this.#text;
    const parts = this.#text.split(AROUND_FOLDS);
    return parts.map((part, index) => (index % 2 ? (this.#foldAt(part)?.text ?? part) : narrowed(part))).join("");
  }

  get prompt(): Prompt {
    const files = [...this.#text.matchAll(FOLDS)].flatMap(([mark]) => this.#foldAt(mark)?.file ?? []);
    return { text: this.value, ...(files.length && { files }), ...(this.from && { from: this.from }) };
  }

  /** Whether it holds attachments and no words. */
  get onlyAttaches(): boolean {
    return !this.isEmpty && !this.#text.replace(FOLDS, (mark) => (this.#foldAt(mark)?.file ? "" : mark)).trim();
  }

  /** Whether what is at this offset is drawn as a label. */
  isFolded(at: number): boolean {
    return (this.#text.codePointAt(at) ?? 0) >= FIRST_FOLD;
  }

  /** Inserts a label that stands for a file. Deleting it drops the file. */
  attach(file: string, after = " "): void {
    const number = this.#folds.filter((fold) => fold.file).length + 1;
    const label = IMAGE_NAME.test(file)
      ? words.input.image(number)
      : words.input.file(number, printableLine(basename(file)).replaceAll("]", ")"));
    this.#replace(this.#caret, this.#caret, this.#mark({ text: label, label, file }) + after);
  }

  /** Inserts at the caret. Folded text is drawn as a short label. */
  insert(text: string, folded = false): void {
    const overflows = text.length > MAX_TYPED_CHARS && this.#text.length + text.length > MAX_UNFOLDED_CHARS;
    const fold = folded || overflows || text.search(FOLDS) >= 0;
    this.#replace(this.#caret, this.#caret, fold ? this.#fold(text) : text);
  }

  /** Puts text in place of the `length` units before the caret. */
  complete(length: number, text: string): void {
    this.#replace(this.#caret - length, this.#caret, text);
  }

  /** Makes folded text editable, where `mayShow` allows it and it is short enough. */
  unfold(mayShow: (text: string) => boolean): void {
    let room = MAX_UNFOLDED_CHARS - this.#text.length;
    const opened = this.#text.replace(FOLDS, (mark) => {
      const fold = this.#foldAt(mark);
      if (!fold || fold.file || fold.text.length > room || fold.text.search(FOLDS) >= 0 || !mayShow(fold.text))
        return mark;
      room -= fold.text.length;
      return fold.text;
    });
    if (opened !== this.#text) this.#replace(0, this.#text.length, opened);
  }

  /** Puts a message before all that is there. The caret stays with the character that it was at. */
  prepend({ text, files = [], from }: Prompt): void {
    const fromEnd = this.#text.length - this.#caret;
    this.#caret = 0;
    this.from ??= from;
    const unplaced = [...files];
    for (const [index, part] of (files.length ? text.split(ATTACHMENT_LABEL) : [text]).entries()) {
      const file = index % 2 ? unplaced.shift() : undefined;
      if (file) this.attach(file, "");
      else this.insert(part);
    }
    for (const file of unplaced) this.attach(file);
    this.#caret = this.#text.length - fromEnd;
  }

  clear(): void {
    this.#replace(0, this.#text.length, "");
    this.from = undefined;
  }

  /** Carries out an editing key. False if it is not one, or if Up or Down has nowhere to go. */
  press(key: string): boolean {
    const target = this.#motion(key);
    if (target !== undefined) {
      this.#caret = target;
      return true;
    }
    const reach = this.#motion(DELETIONS[key] ?? "");
    if (reach !== undefined) {
      const [from, to] = [Math.min(reach, this.#caret), Math.max(reach, this.#caret)];
      if (to - from > 1) this.#removed = this.#text.slice(from, to);
      this.#replace(from, to, "");
    } else if (key === "ctrl+y") this.#replace(this.#caret, this.#caret, this.#removed);
    else if (key === "ctrl+z" || key === "ctrl+-") {
      const { text, caret } = this.#undo.pop() ?? { text: this.#text, caret: this.#caret };
      [this.#text, this.#caret, this.#rows] = [text, caret, undefined];
    } else return false;
    return true;
  }

  /** Wraps to `width` cells, which Up, Down and `placeCaret` then go by. */
  layOut(width: number = this.#width): { rows: WrappedRow[]; caret: Point } {
    if (width !== this.#width) this.#rows = undefined;
    this.#width = width;
    this.#rows ??= wrapRows(this.#text, width, (cluster) =>
      showCluster(cluster).replace(FOLDS, (mark) => this.#foldAt(mark)?.label ?? mark),
    );
    const y = this.#rows.findLastIndex(({ start }) => start <= this.#caret);
    const x = glyphsWidth(this.#rows[y]?.glyphs.filter(({ at }) => at < this.#caret) ?? []);
    return { rows: this.#rows, caret: { x: Math.min(x, width), y } };
  }

  placeCaret(point: Point): void {
    this.#caret = this.#offsetAt(point) ?? this.#caret;
  }

  #offsetAt({ x, y }: Point): number | undefined {
    const { rows } = this.layOut();
    let used = 0;
    const glyph = rows[y]?.glyphs.find(({ width }) => {
      used += width;
      return used > x;
    });
    // The end of a wrapped row is the start of the next.
    return glyph?.at ?? (rows[y + 1]?.continues ? rows[y]?.glyphs.at(-1)?.at : rows[y]?.end);
  }

  #motion(key: string): number | undefined {
    const caret = this.#caret;
    const [before, after] = [this.#text.slice(0, caret), this.#text.slice(caret)];
    switch (key) {
      case "left":
        return caret - (clusters(before.slice(-64)).at(-1)?.length ?? 0);
      case "right":
        return caret + (clusters(after.slice(0, 64))[0]?.length ?? 0);
      case "ctrl+left":
      case "alt+left":
      case "alt+b":
        return before.trimEnd().search(/(?<!\S)\S*$/);
      case "ctrl+right":
      case "alt+right":
      case "alt+f":
        return caret + (/^\s*\S*/.exec(after)?.[0].length ?? 0);
      case "home":
      case "ctrl+a":
        return before.lastIndexOf("\n") + 1;
      case "end":
      case "ctrl+e":
        return caret + after.search(/\n|$/);
      case "up":
      case "down": {
        const { x, y } = this.layOut().caret;
        return this.#offsetAt({ x, y: key === "up" ? y - 1 : y + 1 });
      }
      default:
        return undefined;
    }
  }

  #replace(from: number, to: number, text: string): void {
    if (from === to && !text) return;
    // Typing is undone a word at a time.
    const midWord = from === to && /^\S\S$/.test(this.#text.charAt(from - 1) + text);
    if (!midWord) this.#undo = [...this.#undo.slice(1 - MAX_UNDO_STEPS), { text: this.#text, caret: this.#caret }];
    this.#text = this.#text.slice(0, from) + text + this.#text.slice(to);
    this.#caret = from + text.length;
    this.#rows = undefined;
  }

  #fold(text: string): string {
    return this.#mark({ text, label: words.input.folded(countLines(text), text.length) });
  }

  #mark(fold: Fold): string {
    return String.fromCodePoint(FIRST_FOLD + this.#folds.push(fold) - 1);
  }

  #foldAt(mark: string): Fold | undefined {
    return this.#folds[(mark.codePointAt(0) ?? 0) - FIRST_FOLD];
  }
}

/** Each key deletes as far as another would move. */
const DELETIONS: Record<string, string> = {
  backspace: "left",
  "shift+backspace": "left",
  delete: "right",
  "ctrl+d": "right",
  "ctrl+w": "ctrl+left",
  "ctrl+backspace": "ctrl+left",
  "alt+backspace": "ctrl+left",
  "alt+d": "ctrl+right",
  "ctrl+u": "home",
  "ctrl+k": "end",
};
