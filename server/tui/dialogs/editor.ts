import type { Block } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { field } from "../views/field.ts";
import { BOX_MARGINS, padded, screenBox, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { isPageKey, stepsOf } from "../views/scroll.ts";
import { words } from "../words.ts";
import type { Dialog, DialogHost } from "./dialog.ts";

/** The input's own draft on the whole screen, where Enter makes a new line. */
export class EditorDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly fullScreen = true;
  readonly #host: DialogHost;
  #pageRows = 1;

  constructor(host: DialogHost) {
    this.#host = host;
    const { composer, secrets } = host.ui;
    composer.draft.unfold((text) => secrets.mask(text) === text);
  }

  get hints(): Hint[] {
    return [
      { key: "ctrl+s", label: words.buttons.send },
      { key: "escape", label: words.hints.back },
      { key: "ctrl+z", label: words.editor.undo },
    ];
  }

  handle(stroke: Keystroke): boolean {
    const { ui, close } = this.#host;
    const { draft } = ui.composer;
    const key = stroke.type === "key" ? stroke.name : "";
    if (stroke.type === "paste") ui.composer.paste(stroke.text, "whole");
    else if (stroke.type === "text") draft.insert(stroke.text);
    else if (key === "enter" || key === "newline") draft.insert("\n");
    else if (key === "tab") draft.insert("\t");
    else if (isPageKey(key)) this.scrollBy(stepsOf(key, this.#pageRows));
    else if (/^(escape|ctrl\+[cos])$/.test(key)) close();
    else draft.press(key);
    if (key === "ctrl+s" && draft.outline.trim()) ui.submit();
    return true;
  }

  scrollBy(lines: number): void {
    const { draft } = this.#host.ui.composer;
    const { rows, caret } = draft.layOut();
    draft.placeCaret({ x: caret.x, y: Math.max(0, Math.min(caret.y + lines, rows.length - 1)) });
  }

  render(width: number, height: number, theme: Theme): Block {
    const { draft } = this.#host.ui.composer;
    this.#pageRows = Math.max(1, height - 2);
    const { rows, caret, above } = field(draft, theme, {
      width: width - BOX_MARGINS,
      maxRows: this.#pageRows,
      placeholder: words.editor.placeholder,
      focus: (): void => {},
    });
    const place = words.editor.place(above + caret.y + 1, draft.layOut().rows.length);
    const body = { rows: padded(rows, this.#pageRows), caret };
    return screenBox(words.editor.title, body, width, theme, { bottomRight: [span(place, theme.fg.faint)] });
  }
}
