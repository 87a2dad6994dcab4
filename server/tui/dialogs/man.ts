import type { Block, Row } from "../screen/frame.ts";
import { widthOf } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import type { SlashCommand } from "../ui.ts";
import { airIf, BOX_MARGINS, box, gap, paragraph, span } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { Scroll } from "../views/scroll.ts";
import { words } from "../words.ts";
import type { Dialog, DialogHost } from "./dialog.ts";

const MEASURE = 110;

/** Two columns: each name beside the first of its rows. */
function table(entries: [name: string, rows: (width: number) => Row[]][], width: number, style: Theme["bold"]): Row[] {
  const column = Math.min(width >> 1, Math.max(...entries.map(([name]) => widthOf(name))) + 2);
  return entries.flatMap(([name, rows]) =>
    rows(width - column).map((row, y) => [y ? gap(column) : { ...span(name, style), width: column }, ...row]),
  );
}

/** One command's page, made from what the registry knows of it. */
export class ManDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly #command: SlashCommand;
  readonly #host: DialogHost;
  readonly #scroll = new Scroll();

  constructor(command: SlashCommand, host: DialogHost) {
    [this.#command, this.#host] = [command, host];
  }

  get hints(): Hint[] {
    return [
      { key: "escape", label: words.hints.back },
      { key: "enter", label: words.man.use },
    ];
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : "";
    if (!key || /^(escape|enter|ctrl\+c)$/.test(key)) this.blur();
    else this.#scroll.press(key);
    if (key === "enter") this.#host.ui.composer.offer(`/${this.#command.names[0]} `);
    return key !== "";
  }

  scrollBy(lines: number): void {
    this.#scroll.top += lines;
  }

  blur(): void {
    this.#host.close();
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const page = this.#page(Math.max(8, Math.min(MEASURE, width - BOX_MARGINS)), maxHeight >= 16, theme);
    return box({ rows: this.#scroll.show(page, Math.max(1, maxHeight - 2)) }, width, theme.fg.primary, {
      title: [span(words.man.title(this.#command.names[0]), theme.bold)],
      bottomLeft: this.#scroll.more(theme.fg.accent, theme),
    });
  }

  #page(width: number, roomy: boolean, { fg, bold }: Theme): Row[] {
    const { names, summary, usage = "", manual, choices } = this.#command;
    const [name, ...aliases] = names.map((each) => `/${each}`);
    const { man } = words;
    const text =
      (said: string, style = fg.foreground) =>
      (room: number): Row[] =>
        paragraph(said, room, style);
    const listed = (choices?.() ?? []).map(
      (choice) => [`${choice.value} ${choice.usage ?? ""}`, choice.summary] as const,
    );
    const options = manual?.options ? Object.entries(manual.options) : listed;
    const optionRows = (room: number): Row[] =>
      table(
        options.map(([option, meaning]) => [option.trim(), text(meaning)]),
        room,
        fg.primary,
      );
    const parts: [string, false | ((room: number) => Row[])][] = [
      [man.name, text(`${name} · ${summary}`)],
      [man.usage, text(`${name} ${usage}`, (said) => bold(fg.primary(said)))],
      [man.aliases, aliases.length > 0 && text(aliases.join(", "), fg.primary)],
      [man.description, manual !== undefined && text(manual.about)],
      [man.options, options.length > 0 && optionRows],
    ];
    const spaced = parts.flatMap(([title, rows]): Parameters<typeof table>[0] =>
      rows ? [[title, (room): Row[] => [...rows(room), ...airIf(roomy)]]] : [],
    );
    return [...airIf(roomy), ...table(spaced, width, fg.muted)];
  }
}
