import { Draft } from "../input/draft.ts";
import type { Block } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import type { TranscriptPane } from "../transcript/pane.ts";
import { promptLine } from "../views/field.ts";
import { BOX_MARGINS, box, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { isPageKey } from "../views/scroll.ts";
import { words } from "../words.ts";
import type { Dialog, DialogHost } from "./dialog.ts";

/** A line to search the conversation from. */
export class FindDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly #pane: TranscriptPane;
  readonly #host: DialogHost;
  readonly #typed = new Draft();

  constructor(pane: TranscriptPane, text: string, host: DialogHost) {
    [this.#pane, this.#host] = [pane, host];
    this.#typed.insert(text);
    pane.find(text);
  }

  get hints(): Hint[] {
    return [
      { key: "escape", label: words.hints.back },
      { key: "up", label: words.find.earlier },
      { key: "down", label: words.find.later },
    ];
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : "";
    const before = this.#typed.outline;
    if (isPageKey(key)) return false;
    if (key === "escape" || key === "ctrl+c") this.blur();
    else if (key === "up" || key === "enter" || key === "ctrl+f") this.#pane.findNext(-1);
    else if (key === "down" || key === "newline") this.#pane.findNext(1);
    else if (stroke.type === "key") this.#typed.press(key);
    else this.#typed.insert(stroke.text.replace(/[\r\n]+/g, " "));
    if (this.#typed.outline !== before) this.#pane.find(this.#typed.value);
    return true;
  }

  blur(): void {
    this.#host.close();
  }

  dispose(): void {
    this.#pane.endFind();
  }

  render(width: number, _maxHeight: number, theme: Theme): Block {
    const { find } = words;
    const options = { width: width - BOX_MARGINS, placeholder: find.placeholder, focus: (): void => {} };
    const state = this.#pane.finding;
    return box(promptLine(this.#typed, theme, options), width, theme.fg.primary, {
      title: [span(find.title, theme.bold)],
      bottomRight: state ? [span(find.states[state], theme.fg[state === "searching" ? "muted" : "warning"])] : [],
    });
  }
}
