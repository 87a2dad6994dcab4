import type { DialogHost } from "../../dialogs/dialog.ts";
import type { Row } from "../../screen/frame.ts";
import { clip, widthOf } from "../../screen/width.ts";
import type { Theme } from "../../theme.ts";
import { paragraph, span, spread } from "../../views/pieces.ts";
import { forms } from "../../words/forms.ts";
import { heading, type Line, note } from "../line.ts";
import { Sheet } from "../sheet.ts";
import type { SheetView } from "../sheet-view.ts";
import { type Group, runtimeTabs } from "./tabs.ts";

/** What the agent in use has loaded. */
export class RuntimeDialog extends Sheet {
  #tab: number;
  readonly #lines: Line[][] = [];

  constructor(host: DialogHost, tab: string) {
    super(host);
    this.#tab = runtimeTabs.findIndex(({ id }) => id === tab);
    // The core answers a dialog only once it shows.
    setImmediate(() => void this.#load().catch((error) => this.complain(error)));
  }

  protected view(): SheetView {
    const select = (index: number): void => {
      this.#tab = index;
    };
    return {
      title: forms.runtime.title,
      tabs: { items: runtimeTabs.map(({ title }) => ({ label: title() })), index: this.#tab, select },
      lines: this.#lines[this.#tab] ?? [],
      actions: [[], [this.closeAction]],
    };
  }

  async #load(): Promise<void> {
    const runtime = await this.asker.ask("describe_runtime", {});
    await Promise.all(
      runtimeTabs.map(async ({ id, groups }, index) => {
        this.#lines[index] = this.#linesOf(await groups(runtime, this), id);
        this.ui.redraw();
      }),
    );
  }

  #linesOf(groups: Group[], id: string): Line[] {
    const mask = (text: string): string => this.ui.secrets.mask(text);
    const longest = groups.flatMap(({ rows }) => rows).reduce((most, [name]) => Math.max(most, widthOf(name)), 0);
    const line = ([name, detail]: Group["rows"][number]): Line => ({
      draw(width: number, theme: Theme): Row[] {
        if (!detail) return paragraph(mask(name), width, theme.fg.foreground);
        const column = Math.min(longest + 2, width >> 1);
        return paragraph(mask(detail), width - column, theme.fg.muted).map((row, y) => [
          ...spread([span(y ? "" : clip(mask(name), column - 1))], [], column),
          ...row,
        ]);
      },
    });
    const none = [note(forms.runtime.none)];
    const lines = groups.flatMap(({ title, rows }) => [heading(mask(title)), ...(rows.length ? rows.map(line) : none)]);
    const advice = (forms.runtime.toAdd as Record<string, string | undefined>)[id];
    return lines.length ? lines : [...none, ...(advice ? [note(advice)] : [])];
  }
}
