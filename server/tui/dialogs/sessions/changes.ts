import type { ChangedFile, FileDiff, Preview } from "../../../agent/undo/protocol.ts";
import type { Asker } from "../../asker.ts";
import type { Block, Row } from "../../screen/frame.ts";
import { CHANGE_MARKS } from "../../sidebar/chat.ts";
import type { Keystroke } from "../../terminal/decoder.ts";
import type { Theme } from "../../theme.ts";
import { diffStretches } from "../../transcript/diff.ts";
import { LazyRows } from "../../views/lazy-rows.ts";
import {
  airIf,
  BOX_MARGINS,
  gap,
  onClick,
  padded,
  paragraph,
  rowWidth,
  screenBox,
  span,
  spread,
} from "../../views/pieces.ts";
import type { Hint } from "../../views/scene.ts";
import { onWheel, Scroll, topFor, within } from "../../views/scroll.ts";
import { faults } from "../../words/faults.ts";
import { undo } from "../../words/undo.ts";
import type { Dialog, DialogHost } from "../dialog.ts";
import { Latest } from "./latest.ts";
import { caveat, cell, keyOf, listRow } from "./parts.ts";

const SIDE_BY_SIDE_WIDTH = 90;
const words = undo.diff;

/** `first` names the file to start at. */
export async function sessionDiff(host: DialogHost, asker: Asker, first?: string): Promise<Dialog> {
  return new ChangesDialog(host, asker, {
    ...(await asker.ask("preview", { span: "session" })),
    title: words.sessionTitle,
    first,
  });
}

interface Shown extends Pick<Preview, "files" | "gaps"> {
  title: string;
  first?: string;
  /** It was opened as a private dialog. */
  showsSecrets?: boolean;
}

/** Changed files, and the diff of the chosen one. */
export class ChangesDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly fullScreen = true;
  readonly #host: DialogHost;
  readonly #asker: Asker;
  readonly #shown: Shown;
  readonly #diff: Latest<string, FileDiff>;
  #index = 0;
  #listTop = 0;
  readonly #scroll = new Scroll();
  #laidOut: { of: FileDiff; width: number; theme: Theme; rows: LazyRows } | undefined;

  constructor(host: DialogHost, asker: Asker, shown: Shown) {
    [this.#host, this.#asker, this.#shown] = [host, asker, shown];
    this.#diff = new Latest((path) => asker.ask("file_diff", { path }), host.redraw);
    this.#choose(shown.files.findIndex(({ name }) => name === shown.first));
  }

  get hints(): Hint[] {
    const { hints } = words;
    return [
      ...(this.#isVeiled ? [{ key: "enter", label: hints.show }] : []),
      ...(this.#shown.files.length > 1 ? [{ key: "down", label: hints.file }] : []),
      ...(this.#file ? [{ key: "pageDown", label: hints.scroll }] : []),
      { key: "escape", label: hints.close },
    ];
  }

  handle(stroke: Keystroke): boolean {
    const key = keyOf(stroke);
    const file = this.#file;
    if (key === "escape" || key === "ctrl+c") this.#host.close();
    else if (key === "up" || key === "shift+tab") this.#choose(this.#index - 1);
    else if (key === "down" || key === "tab") this.#choose(this.#index + 1);
    else if (key === "home" || key === "end") this.#choose(key === "home" ? 0 : this.#shown.files.length);
    else if (key === "enter" && file && this.#isVeiled) {
      const shown = { title: this.#shown.title, files: [file], gaps: [], showsSecrets: true };
      this.#host.ui.open((host) => new ChangesDialog(host, this.#asker, shown), { private: true });
    } else this.#scroll.press(key === "space" ? "pageDown" : key);
    return true;
  }

  scrollBy(lines: number): void {
    this.#scroll.top += lines;
  }

  render(width: number, height: number, theme: Theme): Block {
    const { files, gaps, title } = this.#shown;
    const inner = Math.max(1, width - BOX_MARGINS);
    const warnings = gaps.flatMap((text) => paragraph(faults.gap(text), inner, theme.fg.warning)).slice(0, height >> 2);
    const air = airIf(height >= 24);
    const room = height - 2 - air.length - warnings.length;
    const isWide = width >= SIDE_BY_SIDE_WIDTH;
    const listWidth = isWide ? Math.min(44, Math.floor(inner * 0.3)) : inner;
    const list = this.#list(listWidth, isWide ? room : Math.min(files.length, Math.max(1, room >> 2)), theme);
    const rule = room >= 8 ? [[span("─".repeat(inner), theme.fg.border)]] : [];
    const [detailWidth, detailRows] = isWide
      ? [inner - listWidth - 3, room]
      : [inner, room - list.length - rule.length];
    const detail = this.#detail(detailWidth, detailRows, theme);
    const beside = (): Row[] =>
      padded(list, room).map((row, y) => [
        ...spread(row, [], listWidth),
        span(" │ ", theme.fg.border),
        ...(detail[y] ?? []),
      ]);
    const body = !files.length
      ? [[span(words.none, theme.fg.muted)]]
      : isWide
        ? beside()
        : [...list, ...rule, ...detail];
    return screenBox(title, { rows: [...air, ...padded(body, room), ...warnings] }, width, theme, {
      bottomLeft: files.length ? [span(words.place(this.#index + 1, files.length), theme.fg.muted)] : [],
      bottomRight: this.#scroll.more(theme.fg.accent, theme),
    });
  }

  get #file(): ChangedFile | undefined {
    return this.#shown.files[this.#index];
  }

  get #isVeiled(): boolean {
    return this.#file?.sensitive === true && !this.#shown.showsSecrets;
  }

  #choose(index: number): void {
    [this.#index, this.#scroll.top] = [within(index, this.#shown.files.length), 0];
    if (this.#file && !this.#isVeiled) this.#diff.want(this.#file.path);
  }

  #list(width: number, height: number, theme: Theme): Row[] {
    const { files } = this.#shown;
    const top = topFor(this.#listTop, this.#index, height, files.length);
    this.#listTop = top;
    const rows = files.slice(top, top + height).map(({ name, change }, offset) => {
      const [mark, colour] = CHANGE_MARKS[change];
      const pieces = [span(`${mark} `, theme.fg[colour]), cell(name, width - 4, theme.fg.foreground, "start")];
      return onClick(listRow(pieces, width, top + offset === this.#index, theme), () => this.#choose(top + offset));
    });
    return onWheel(rows, (by) => this.#choose(this.#index + by));
  }

  #detail(width: number, height: number, theme: Theme): Row[] {
    const file = this.#file;
    if (!file) return [];
    const { fg } = theme;
    const loaded = this.#isVeiled ? undefined : this.#diff.value;
    const { diff, modes } = loaded ?? {};
    const counts = diff ? [gap(2), span(`+${diff.added}`, fg.success), span(` −${diff.removed}`, fg.error)] : [];
    const head = [
      [cell(file.name, width - rowWidth(counts), theme.bold, "start"), ...counts],
      ...(caveat(file) ? paragraph(caveat(file), width, file.obstacle ? fg.warning : fg.muted) : []),
      ...(modes ? paragraph(words.modes(...modes), width, fg.muted) : []),
      [],
    ].slice(0, Math.max(0, height >> 1));
    const waiting = this.#isVeiled ? words.sensitive : (this.#diff.problem ?? undo.loading);
    const rows = loaded ? this.#layOut(loaded, width, theme) : new LazyRows(paragraph(waiting, width, fg.muted));
    return [...head, ...rows.show(this.#scroll, Math.max(1, height - head.length))];
  }

  #layOut(of: FileDiff, width: number, theme: Theme): LazyRows {
    const old = this.#laidOut;
    if (old?.of === of && old.width === width && old.theme === theme) return old.rows;
    const onLoaded = (): void => {
      this.#laidOut = undefined;
      this.#host.redraw();
    };
    const stretches = of.diff?.hunks.length
      ? diffStretches(of.diff, width, theme, onLoaded)
      : paragraph(of.diff ? words.sameText : of.isBinary ? words.binary : words.noCopy, width, theme.fg.muted);
    const rows = new LazyRows(stretches);
    this.#laidOut = { of, width, theme, rows };
    return rows;
  }
}
