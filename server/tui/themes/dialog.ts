import type { Dialog, DialogHost } from "../dialogs/dialog.ts";
import { pick } from "../dialogs/pick.ts";
import { type Block, stack } from "../screen/frame.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Design, Theme } from "../theme.ts";
import { airIf, BOX_MARGINS, box, inMiddle, LARGEST, padded, paragraph, screenBox, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { reasonOf } from "../words/problems.ts";
import { themes } from "../words/themes.ts";
import { useTheme } from "./choosing.ts";
import { Editor } from "./editor.ts";
import { Gallery } from "./gallery.ts";
import type { Page } from "./page.ts";
import { sample } from "./sample.ts";
import { Work } from "./work.ts";

/** On a narrower screen the sample goes underneath. */
const BESIDE_FROM = 92;
const PAGE_CELLS = 52;
const LEAST_PAGE_ROWS = 11;

/** Choosing and editing themes, with a sample. The whole screen wears whatever is being looked at. */
export class ThemeDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly fullScreen = true;
  readonly #host: DialogHost;
  readonly #gallery: Gallery;
  #editor: Editor | undefined;
  #problem: string | undefined;

  constructor(host: DialogHost) {
    this.#host = host;
    this.#gallery = new Gallery(host.ui.look, {
      use: (name: string): void => void this.#finish(() => useTheme(host.ui, name)),
      edit: (design: Design): void => this.#edit(design),
      close: host.close,
    });
  }

  get hints(): Hint[] {
    return this.#page.hints;
  }

  handle(stroke: Keystroke): boolean {
    this.#problem = undefined;
    this.#page.handle(stroke);
    return true;
  }

  scrollBy(lines: number): void {
    this.#page.move(Math.sign(lines));
  }

  beforeExit(leave: () => void): void {
    if (!this.#editor?.work.isChanged) leave();
    else {
      const items = [{ label: themes.keepEditing }, { label: themes.discard, danger: true, run: leave }];
      pick(this.#host.ui, { title: themes.unsaved, items }, { private: true });
    }
  }

  dispose(): void {
    this.#host.ui.look.tryOn(undefined);
  }

  render(width: number, height: number, theme: Theme): Block {
    const cells = Math.min(LARGEST.width, width);
    return inMiddle(this.#renderBoth(cells, Math.min(LARGEST.height, height), theme), cells, width, height);
  }

  #renderBoth(width: number, height: number, theme: Theme): Block {
    if (width < BESIDE_FROM) {
      const under = Math.min(height - LEAST_PAGE_ROWS, height >> 1);
      if (under < 5) return this.#renderPage(width, height, theme);
      return stack(this.#renderPage(width, height - under, theme), this.#renderSample(width, under, theme));
    }
    const left = this.#renderPage(PAGE_CELLS, height, theme);
    const right = this.#renderSample(width - PAGE_CELLS, height, theme);
    return { ...left, rows: left.rows.map((row, y) => [...row, ...(right.rows[y] ?? [])]) };
  }

  get #page(): Page {
    return this.#editor ?? this.#gallery;
  }

  #renderPage(width: number, height: number, theme: Theme): Block {
    const inner = Math.max(1, width - BOX_MARGINS);
    const air = airIf(height >= 20);
    const problem = this.#problem ? paragraph(this.#problem, inner, theme.fg.error) : [];
    const room = height - 2 - 2 * air.length - problem.length;
    const { rows, caret } = stack({ rows: air }, this.#page.render(inner, room, theme), { rows: problem });
    return screenBox(this.#page.title, { rows: padded(rows, height - 2), caret }, width, theme, {
      bottomRight: this.#page.buttons(theme),
    });
  }

  #renderSample(width: number, height: number, theme: Theme): Block {
    const air = airIf(height >= 20);
    const rows = sample(theme, Math.max(1, width - BOX_MARGINS), height - 2);
    const framed = box({ rows: padded([...air, ...rows], height - 2) }, width, theme.fg.border, {
      title: [span(themes.preview, theme.fg.muted)],
    });
    // A conversation lies on the background, not on a dialog's.
    return {
      rows: framed.rows.map((row) => row.map((piece) => ({ ...piece, style: piece.style ?? theme.bg.background }))),
    };
  }

  #edit(design: Design): void {
    const { ui } = this.#host;
    const work = new Work(ui.look, design);
    const leave = (): void => {
      this.#editor = undefined;
      this.#gallery.move(0);
    };
    const save = async (): Promise<void> => {
      work.save();
      await ui.look.reload();
      await useTheme(ui, work.name);
      ui.notify(themes.saved(work.name));
    };
    this.#editor = new Editor(work, {
      save: (): void => void this.#finish(save),
      back: (): void => this.beforeExit(leave),
    });
  }

  /** Closes once `job` has succeeded. */
  async #finish(job: () => Promise<void>): Promise<void> {
    try {
      await job();
      this.#host.close();
    } catch (error) {
      this.#problem = reasonOf(error);
      this.#host.redraw();
    }
  }
}
