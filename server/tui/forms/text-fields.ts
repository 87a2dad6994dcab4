import type { Secrets } from "../../base/secrets.ts";
import { Draft } from "../input/draft.ts";
import type { Block, Point } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Glyph } from "../screen/wrap.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import { gap, span, spread } from "../views/pieces.ts";
import { raised } from "./controls.ts";
import type { Control, ControlView } from "./line.ts";
import { veil } from "./veil.ts";

// A draft folds any longer piece into a label.
const PIECE_CHARS = 20_000;
// Past this, laying the text out at each key would be felt.
const MAX_UNFOLDED_CHARS = 100_000;
const UNWRAPPED = Number.MAX_SAFE_INTEGER;
const MOVES = /^((ctrl\+|alt\+)?(left|right)|up|down|home|end)$/;

export interface TextSpec {
  value: string;
  set(value: string): void;
  placeholder?: string;
  isCredential?: boolean;
  /** Unset: one line, which slides sideways. */
  rows?: number;
}

interface Editor {
  draft: Draft;
  /** The first row and cell in view. */
  origin: Point;
  /** False once the wheel has moved the view away from the caret. */
  follows: boolean;
}

function insert(draft: Draft, text: string): void {
  const size = text.length > MAX_UNFOLDED_CHARS ? text.length : PIECE_CHARS;
  for (let at = 0; at < text.length; at += size) draft.insert(text.slice(at, at + size));
}

/** Makes a sheet's text fields, and keeps their carets between frames. */
export class TextFields {
  readonly #editors = new Map<string, Editor>();
  readonly #secrets: Secrets;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /** So that undo cannot bring back what another profile had. */
  forget(): void {
    this.#editors.clear();
  }

  control(id: string, spec: TextSpec): Control {
    return {
      id,
      draw: (view): Block => this.#draw(this.#editor(id, spec), spec, view),
      press: (stroke, locked): boolean => press(this.#editor(id, spec), spec, stroke, locked),
      click: ({ x, y }): void => {
        const { draft, origin } = this.#editor(id, spec);
        const last = draft.layOut().rows.length - 1;
        draft.placeCaret({ x: Math.max(0, origin.x + x - 1), y: Math.min(last, origin.y + y) });
      },
      ...(spec.rows && {
        scrollBy: (lines: number): void => {
          const editor = this.#editor(id, spec);
          [editor.origin.y, editor.follows] = [editor.origin.y + lines, false];
        },
      }),
    };
  }

  #editor(id: string, { value, rows }: TextSpec): Editor {
    const known = this.#editors.get(id);
    if (known?.draft.value === value) return known;
    const editor = { draft: new Draft(), origin: { x: 0, y: 0 }, follows: true };
    insert(editor.draft, value);
    if (rows) editor.draft.placeCaret({ x: 0, y: 0 });
    this.#editors.set(id, editor);
    return editor;
  }

  #draw({ draft, origin, follows }: Editor, spec: TextSpec, view: ControlView): Block {
    const { width, room, focused, locked, theme } = view;
    const inner = Math.max(1, width - 2);
    const height = Math.max(1, Math.min(spec.rows ?? 1, room));
    const { rows, caret } = draft.layOut(spec.rows ? inner : UNWRAPPED);
    const keepInView = (first: number, at: number, size: number): number =>
      Math.max(Math.min(first, at), at - size + 1);
    if (focused && follows) origin.y = keepInView(origin.y, caret.y, height);
    origin.y = Math.max(0, Math.min(origin.y, rows.length - height));
    origin.x = focused && !spec.rows && caret.x >= inner ? keepInView(origin.x, caret.x, inner) : 0;

    const { outline } = draft;
    const veiled = veil(outline, spec.isCredential ?? false, this.#secrets);
    const show = (glyphs: Glyph[]): string => {
      let [x, text] = [0, ""];
      for (const { at, shown, width } of glyphs) {
        if (x >= origin.x) text += veiled[at] === outline[at] ? shown : "•".repeat(width);
        else text += " ".repeat(Math.max(0, x + width - origin.x));
        x += width;
        if (x > origin.x + inner) break;
      }
      return text;
    };
    const drawn = Array.from({ length: height }, (_, y) => {
      const hint = draft.isEmpty && y === 0 ? spec.placeholder : undefined;
      const text = clip(hint ?? show(rows[origin.y + y]?.glyphs ?? []), inner);
      const more = (y === 0 && origin.y > 0 && "↑") || (y === height - 1 && origin.y + height < rows.length && "↓");
      const style = theme.fg[hint && !focused ? "faint" : hint || locked ? "muted" : "foreground"];
      const row = spread([gap(1), span(text, style)], more ? [span(more, theme.fg.muted)] : [], width);
      // A whole page in the colour of the focus would glare.
      return raised(row, { ...view, focused: focused && !spec.rows });
    });
    const at = { x: 1 + caret.x - origin.x, y: caret.y - origin.y };
    return { rows: drawn, caret: focused && at.y >= 0 && at.y < height ? at : undefined };
  }
}

function press(editor: Editor, { value, set, rows }: TextSpec, stroke: Keystroke, locked: boolean): boolean {
  const { draft } = editor;
  const key = stroke.type === "key" ? stroke.name : "";
  editor.follows = true;
  if ((locked && !MOVES.test(key)) || (!rows && (key === "up" || key === "down") && !value.includes("\n")))
    return false;
  if (stroke.type === "text") draft.insert(stroke.text);
  else if (stroke.type === "paste") insert(draft, rows ? stroke.text : stroke.text.trim().replace(/\s*\n\s*/g, " "));
  else if (rows && (key === "enter" || key === "newline")) draft.insert("\n");
  else if (!draft.press(key)) return false;
  if (draft.value !== value) set(draft.value);
  return true;
}
