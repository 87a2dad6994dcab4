import { type LogLine, log } from "../../base/log.ts";
import type { DialogHost } from "../dialogs/dialog.ts";
import type { Row } from "../screen/frame.ts";
import type { Theme } from "../theme.ts";
import { gap, paragraph, rowWidth, span } from "../views/pieces.ts";
import { forms } from "../words/forms.ts";
import { action } from "./controls.ts";
import { type Line, note } from "./line.ts";
import { Sheet } from "./sheet.ts";
import type { SheetView } from "./sheet-view.ts";

const SOURCE_CELLS = 8;
const LEVELS = {
  info: { mark: " ", role: "foreground" },
  warning: { mark: "!", role: "warning" },
  error: { mark: "✗", role: "error" },
} as const;

const timeOf = ({ atMs }: LogLine): string => new Date(atMs).toTimeString().slice(0, 8);

/** The process's log, which follows its end unless it is scrolled away. */
export class LogsDialog extends Sheet {
  #tab = 0;
  readonly #drawn = new WeakMap<LogLine, { width: number; theme: Theme; rows: Row[] }>();

  constructor(host: DialogHost) {
    super(host, true);
    log.watcher = (): void => host.redraw();
  }

  override dispose(): void {
    super.dispose();
    log.watcher = undefined;
  }

  protected view(): SheetView {
    const { logs: words } = forms;
    const shown = log.lines.filter(({ level }) => this.#tab === 0 || level !== "info");
    const lines = shown.map((line): Line => ({ draw: (width, theme) => this.#rows(line, width, theme) }));
    const select = (index: number): void => {
      this.#tab = index;
    };
    const copy = (): void => {
      const text = shown.map((line) => `${timeOf(line)} ${line.level} ${line.source} ${line.text}\n`).join("");
      this.ui.copy(this.ui.secrets.mask(text));
      this.say(words.copied, "success");
    };
    return {
      title: words.title,
      tabs: { items: [{ label: words.all }, { label: words.problems }], index: this.#tab, select },
      lines: lines.length ? lines : [note(words.none)],
      actions: [[action("copy", words.copy, copy, { key: "c" })], [this.closeAction]],
    };
  }

  #rows(line: LogLine, width: number, theme: Theme): Row[] {
    const known = this.#drawn.get(line);
    if (known?.width === width && known.theme === theme) return known.rows;
    const { mark, role } = LEVELS[line.level];
    const lead = [
      span(`${timeOf(line)} `, theme.fg.faint),
      span(`${mark} `, theme.fg[role]),
      span(`${line.source} `.padEnd(SOURCE_CELLS), theme.fg.secondary),
    ];
    const indent = rowWidth(lead);
    // A secret may have become known since the line was written.
    const text = paragraph(this.ui.secrets.mask(line.text), Math.max(1, width - indent), theme.fg[role]);
    const rows = text.map((row, y) => [...(y ? [gap(indent)] : lead), ...row]);
    this.#drawn.set(line, { width, theme, rows });
    return rows;
  }
}
