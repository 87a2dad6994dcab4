import type { Dialog, DialogHost } from "../dialogs/dialog.ts";
import type { Block, Row } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { BOX_MARGINS, box, button, onClick, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { buddy } from "../words/buddy.ts";

export interface Shown {
  rows(width: number, theme: Theme): Row[];
  pet(): void;
  closed(): void;
}

/** The pet's card, for a screen of any width. Typing puts it away, and goes on to the input. */
export class BuddyDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly #host: DialogHost;
  readonly #shown: Shown;

  constructor(host: DialogHost, shown: Shown) {
    [this.#host, this.#shown] = [host, shown];
  }

  get hints(): Hint[] {
    return [{ key: "escape", label: buddy.close }];
  }

  handle(stroke: Keystroke): boolean {
    this.#host.close();
    return stroke.type === "key" && /^(escape|enter|ctrl\+c)$/.test(stroke.name);
  }

  blur(): void {
    this.#host.close();
  }

  dispose(): void {
    this.#shown.closed();
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const rows = this.#shown.rows(Math.max(1, width - BOX_MARGINS), theme).slice(0, Math.max(0, maxHeight - 2));
    return box({ rows }, width, theme.fg.primary, {
      title: [span(buddy.title, theme.bold)],
      bottomRight: onClick([button(buddy.pet, theme.fg.primary, false, theme)], this.#shown.pet),
    });
  }
}
