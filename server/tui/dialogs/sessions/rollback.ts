import type { ChangedFile, Destination, Preview, TurnSummary } from "../../../agent/undo/protocol.ts";
import { IcodeError } from "../../../base/problem.ts";
import type { Asker } from "../../asker.ts";
import { confirmStopping } from "../../commands/tasks.ts";
import type { Block, Row } from "../../screen/frame.ts";
import { widthOf } from "../../screen/width.ts";
import type { Keystroke } from "../../terminal/decoder.ts";
import type { Theme } from "../../theme.ts";
import {
  airIf,
  BOX_MARGINS,
  button,
  gap,
  inMiddle,
  onClick,
  padded,
  paragraph,
  rowWidth,
  screenBox,
  span,
  spread,
} from "../../views/pieces.ts";
import type { Hint } from "../../views/scene.ts";
import { onWheel, Scroll, stepsOf, topFor, within } from "../../views/scroll.ts";
import { faults } from "../../words/faults.ts";
import { undo } from "../../words/undo.ts";
import type { Dialog, DialogHost } from "../dialog.ts";
import { ChangesDialog } from "./changes.ts";
import { Latest } from "./latest.ts";
import { caveat, cell, checkbox, keyOf, listRow } from "./parts.ts";

const MAX_TURN_ROWS = 8;
const MAX_WIDTH = 100;
const MAX_HEIGHT = 28;
const words = undo.rollback;

type Control = "own" | "all" | "diff" | "go" | "cancel";
interface Fixed {
  to: Destination;
  preview: Preview;
}

export async function rollbackPicker(host: DialogHost, asker: Asker): Promise<Dialog> {
  const turns = await asker.ask("list_turns", {});
  if (!turns.length) throw new IcodeError("no_turns", words.noTurns);
  return new RollbackDialog(host, asker, turns);
}

/** For a rollback or redo that stopped to ask. */
export function undoQuestion(host: DialogHost, asker: Asker, fixed: Fixed): Dialog {
  return new RollbackDialog(host, asker, [], fixed);
}

/** Shows what going back to a turn would do to each file, and does it. */
class RollbackDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly fullScreen = true;
  readonly #host: DialogHost;
  readonly #asker: Asker;
  readonly #turns: TurnSummary[];
  readonly #fixed: Fixed | undefined;
  readonly #loaded: Latest<Destination, Preview>;
  readonly #ticked = { own: true, all: false };
  #focus: Control;
  #index = 0;
  #turnsTop = 0;
  readonly #scroll = new Scroll();

  constructor(host: DialogHost, asker: Asker, turns: TurnSummary[], fixed?: Fixed) {
    [this.#host, this.#asker, this.#turns, this.#fixed] = [host, asker, turns, fixed];
    this.#loaded = new Latest((span) => asker.ask("preview", { span }), host.redraw);
    // One that opened by itself must not be answered by a key in flight.
    this.#focus = fixed ? "cancel" : "go";
    if (!fixed) this.#choose(turns.length);
  }

  get hints(): Hint[] {
    const { hints } = words;
    return [
      { key: "enter", label: hints.press },
      { key: "tab", label: hints.next },
      ...(this.#turns.length > 1 ? [{ key: "up", label: hints.turn }] : []),
      { key: "escape", label: hints.close },
    ];
  }

  handle(stroke: Keystroke): boolean {
    const key = keyOf(stroke);
    const controls = this.#controls;
    const step = key === "tab" || key === "right" ? 1 : key === "shift+tab" || key === "left" ? -1 : 0;
    if (step) this.#focus = controls.at((controls.indexOf(this.#focus) + step) % controls.length) ?? "cancel";
    else if (key === "escape" || key === "ctrl+c") this.#host.close();
    else if (key === "enter" || (key === "space" && this.#focus in this.#ticked)) this.#press(this.#focus);
    else if (!this.#fixed && (key === "up" || key === "down")) this.#choose(this.#index + stepsOf(key, 1));
    else if (!this.#fixed && (key === "home" || key === "end")) this.#choose(key === "home" ? 0 : this.#turns.length);
    else this.#scroll.press(key);
    return true;
  }

  scrollBy(lines: number): void {
    this.#scroll.top += lines;
  }

  render(screenWidth: number, screenHeight: number, theme: Theme): Block {
    const [width, height] = [Math.min(MAX_WIDTH, screenWidth), Math.min(MAX_HEIGHT, screenHeight)];
    const inner = Math.max(1, width - BOX_MARGINS);
    const air = airIf(height >= 18);
    const controls = [...air, ...this.#controlRows(inner, theme)];
    const free = height - 2 - controls.length;
    const turns = this.#turnRows(inner, Math.max(1, Math.min(MAX_TURN_ROWS, Math.floor(free / 3))), theme);
    const heading = air.length ? [[span(words.choose, theme.fg.muted)]] : [];
    const above = [...airIf(height >= 24), ...(turns.length ? [...heading, ...turns, ...air] : [])];
    const rows = this.#previewRows(inner, free - above.length, theme);
    const body = [...padded([...above, ...rows], free), ...controls].slice(2 - height);
    const framed = screenBox(this.#to === "redo" ? words.redoTitle : words.title, { rows: body }, width, theme, {
      bottomRight: this.#preview ? this.#scroll.more(theme.fg.warning, theme) : [],
    });
    return inMiddle(framed, width, screenWidth, screenHeight);
  }

  get #to(): Destination {
    return this.#fixed?.to ?? { keep: (this.#turns[this.#index]?.number ?? 1) - 1 };
  }

  get #preview(): Preview | undefined {
    return this.#fixed?.preview ?? this.#loaded.value;
  }

  get #counts(): { own: number; all: number } {
    const files = this.#preview?.files.filter(({ obstacle }) => !obstacle) ?? [];
    const all = files.filter(({ doubt }) => doubt).length;
    return { own: files.length - all, all };
  }

  get #controls(): Control[] {
    const boxes = (["own", "all"] as const).filter((name) => this.#counts[name] > 0);
    return [...boxes, ...(this.#preview?.files.length ? (["diff"] as const) : []), "go", "cancel"];
  }

  #choose(index: number): void {
    // Consent to overwrite was for the files that were on the screen.
    [this.#index, this.#scroll.top, this.#ticked.all] = [within(index, this.#turns.length), 0, false];
    if (this.#focus !== "cancel") this.#focus = "go";
    this.#loaded.want(this.#to);
  }

  #press(control: Control): void {
    const [preview, to, ticked] = [this.#preview, this.#to, this.#ticked];
    const { ui } = this.#host;
    this.#focus = control;
    if (control === "cancel") this.#host.close();
    else if (control === "own") [ticked.own, ticked.all] = [!ticked.own, false];
    else if (control === "all") [ticked.own, ticked.all] = [true, !ticked.all];
    else if (preview && control === "diff") {
      ui.open((host) => new ChangesDialog(host, this.#asker, { ...preview, title: undo.diff.title }));
    } else if (preview) {
      const files = ticked.all ? "all" : ticked.own ? "own" : "none";
      const send = (): void => ui.send({ type: "undo", to, files, basis: preview.basis });
      this.#host.close();
      if (this.#fixed) send();
      else confirmStopping(ui, send, preview.sinceMs);
    }
  }

  #turnRows(width: number, height: number, theme: Theme): Row[] {
    const top = topFor(this.#turnsTop, this.#index, height, this.#turns.length);
    const digits = String(this.#turns.at(-1)?.number).length;
    this.#turnsTop = top;
    const rows = this.#turns.slice(top, top + height).map(({ number, text }, offset) => {
      const index = top + offset;
      const label = span(`${String(number).padStart(digits)}  `, theme.fg.faint);
      const pieces = [
        label,
        cell(text, width - 2 - label.width, index < this.#index ? theme.fg.muted : theme.fg.foreground),
      ];
      return onClick(listRow(pieces, width, index === this.#index, theme), () => this.#choose(index));
    });
    return onWheel(rows, (by) => this.#choose(this.#index + by));
  }

  #previewRows(width: number, height: number, theme: Theme): Row[] {
    const preview = this.#preview;
    if (!preview) return paragraph(this.#loaded.problem ?? undo.loading, width, theme.fg.muted);
    const { keep, turns, gaps } = preview;
    const summary = keep > turns ? words.returns(keep - turns) : words.discards(turns - keep, keep);
    const notes = [
      ...paragraph(preview.files.length || gaps.length ? summary : `${summary} ${words.noFiles}`, width, theme.bold),
      ...gaps.flatMap((text) => paragraph(faults.gap(text), width, theme.fg.warning)),
    ];
    // What needs a second look comes first.
    const files = [...preview.files.filter(caveat), ...preview.files.filter((file) => !caveat(file))];
    this.#scroll.fit(notes.length + files.length, Math.max(1, height));
    const { top, end } = this.#scroll;
    const shown = files.slice(Math.max(0, top - notes.length), Math.max(0, end - notes.length));
    const nameWidth = Math.max(0, ...shown.map(({ name }) => widthOf(name)));
    const rows = shown.map((file) => this.#fileRow(file, width, nameWidth, theme));
    return [...notes.slice(top, end), ...rows];
  }

  #fileRow(file: ChangedFile, width: number, nameWidth: number, { fg }: Theme): Row {
    const acts = !file.obstacle && this.#ticked[file.doubt ? "all" : "own"];
    const colour = !acts ? fg.faint : file.change === "added" ? fg.error : fg.success;
    const action = cell(words.actions[acts ? file.change : "none"], 10, colour);
    const why = caveat(file);
    const room = width - 2 - action.width;
    const name = cell(
      file.name,
      why ? Math.min(nameWidth, Math.max(room - widthOf(why) - 2, room >> 1)) : room,
      fg.foreground,
      "start",
    );
    return [gap(2), action, name, gap(2), cell(why, room - name.width - 2, fg.warning)];
  }

  #controlRows(width: number, theme: Theme): Row[] {
    const { buttons } = words;
    const labels: Record<Control, string> = {
      ...buttons,
      own: checkbox(words.restore(this.#counts.own), this.#ticked.own),
      all: checkbox(words.doubtful(this.#counts.all), this.#ticked.all),
      go: this.#to === "redo" ? buttons.redo : buttons.rollback,
    };
    const draw = (control: Control): Row => {
      const colour = control === "go" ? theme.fg.primary : control === "all" ? theme.fg.warning : theme.fg.foreground;
      return onClick([button(labels[control], colour, control === this.#focus, theme)], () => this.#press(control));
    };
    const controls = this.#controls;
    const boxes = controls.filter((control) => control in this.#ticked).map(draw);
    const actions = controls
      .filter((control) => !(control in this.#ticked))
      .flatMap((control) => [gap(1), ...draw(control)]);
    const last = rowWidth(boxes.at(-1) ?? []) + rowWidth(actions) < width ? boxes.pop() : undefined;
    return [...boxes, rowWidth(actions) > width ? draw(this.#focus) : spread(last ?? [], actions, width)];
  }
}
