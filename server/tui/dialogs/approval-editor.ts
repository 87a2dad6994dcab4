import { Draft } from "../input/draft.ts";
import type { Block } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { field } from "../views/field.ts";
import { BOX_MARGINS, box, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { words } from "../words.ts";

/** Changes a command. Enter only goes back to the question, so that a message typed here by mistake never runs. */
export class CommandEditor {
  readonly hints: Hint[] = [
    { key: "enter", label: words.approval.editDone },
    { key: "escape", label: words.approval.editDiscard },
    { key: "ctrl+j", label: words.hints.newline },
  ];
  readonly #draft = new Draft();
  readonly #done: (command: string | undefined) => void;

  /** `done` is given nothing if the change is discarded. */
  constructor(command: string, done: (command: string | undefined) => void) {
    this.#draft.insert(command);
    this.#done = done;
  }

  handle(stroke: Keystroke): void {
    const draft = this.#draft;
    if (stroke.type !== "key") draft.insert(stroke.text.replace(/\r\n?/g, "\n"));
    else if (stroke.name === "enter") this.#done(draft.value.trim() ? draft.value : undefined);
    else if (stroke.name === "escape" || stroke.name === "ctrl+c") this.#done(undefined);
    else if (stroke.name === "newline") draft.insert("\n");
    else draft.press(stroke.name);
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const inner = Math.max(1, width - BOX_MARGINS);
    const options = { width: inner, maxRows: Math.max(1, maxHeight - 2), placeholder: "", focus: (): void => {} };
    const { above, below, ...body } = field(this.#draft, theme, options);
    return box(body, width, theme.fg.primary, {
      title: [span(clip(words.approval.editTitle, inner - 2), theme.bold)],
      bottomLeft: below > 0 ? [span(words.approval.below(below), theme.fg.muted)] : [],
      bottomRight: above > 0 && inner >= 36 ? [span(words.approval.above(above), theme.fg.muted)] : [],
    });
  }
}
