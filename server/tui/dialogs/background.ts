import type { AgentEvent } from "../../agent/protocol.ts";
import type { BackgroundCommand } from "../../tools/events.ts";
import type { Block, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Keystroke } from "../terminal/decoder.ts";
import type { Theme } from "../theme.ts";
import { airIf, BOX_MARGINS, box, button, gap, onClick, paragraph, rowWidth, span, spread } from "../views/pieces.ts";
import type { Hint } from "../views/scene.ts";
import { isPageKey, stepsOf } from "../views/scroll.ts";
import { tasks } from "../words/tasks.ts";
import type { Dialog, DialogHost } from "./dialog.ts";

const MAX_LIST_ROWS = 6;
const MAX_OUTPUT_ROWS = 12;
const { background: say } = tasks;

/** The background commands, and the live output of the chosen one. One that ends stays listed until this closes. */
export class BackgroundDialog implements Dialog {
  readonly hasKeyboard = true;
  readonly hints: Hint[] = [
    { key: "s", label: say.stop },
    { key: "escape", label: say.close },
  ];
  readonly #host: DialogHost;
  readonly #commands: BackgroundCommand[];
  readonly #states = new Map<number, "stopping" | "ended">();
  readonly #outputs = new Map<number, string>();
  #index = 0;
  /** Rows above the end of the output. */
  #scrolled = 0;
  #pageRows = 1;

  constructor(commands: BackgroundCommand[], host: DialogHost) {
    [this.#commands, this.#host] = [[...commands], host];
    this.#choose(commands.length - 1);
  }

  react(event: AgentEvent): void {
    if (event.type === "background_output") this.#outputs.set(event.pid, event.text);
    if (event.type !== "background") return;
    const isIn = (list: BackgroundCommand[], { pid }: BackgroundCommand): boolean =>
      list.some((each) => each.pid === pid);
    for (const command of this.#commands) if (!isIn(event.commands, command)) this.#states.set(command.pid, "ended");
    this.#commands.push(...event.commands.filter((command) => !isIn(this.#commands, command)));
  }

  handle(stroke: Keystroke): boolean {
    const key = stroke.type === "key" ? stroke.name : stroke.type === "text" ? stroke.text.toLowerCase() : "";
    if (key === "escape" || key === "ctrl+c" || key === "ctrl+b") this.blur();
    else if (key === "up" || key === "shift+tab") this.#choose(this.#index - 1);
    else if (key === "down" || key === "tab") this.#choose(this.#index + 1);
    else if (isPageKey(key)) this.scrollBy(stepsOf(key, this.#pageRows));
    else if (key === "s") this.#stop(this.#commands[this.#index]);
    return true;
  }

  scrollBy(lines: number): void {
    this.#scrolled -= lines;
  }

  blur(): void {
    this.#host.close();
  }

  dispose(): void {
    this.#host.send({ type: "watch_background" });
  }

  render(width: number, maxHeight: number, theme: Theme): Block {
    const inner = Math.max(1, width - BOX_MARGINS);
    const listed = Math.max(1, Math.min(MAX_LIST_ROWS, this.#commands.length, (maxHeight - 2) >> 1));
    const first = Math.max(0, Math.min(this.#index - (listed >> 1), this.#commands.length - listed));
    const list = this.#commands
      .slice(first, first + listed)
      .map((command, at) => this.#row(command, first + at, inner, theme));
    const air = airIf(maxHeight >= 12);
    const height = Math.max(0, Math.min(MAX_OUTPUT_ROWS, maxHeight - 2 - list.length - air.length));
    this.#pageRows = height;
    const chosen = this.#commands[this.#index];
    const text = this.#outputs.get(chosen?.pid ?? 0)?.trimEnd();
    const all = text ? paragraph(text, Math.max(1, inner - 2), theme.fg.muted) : [[span(say.noOutput, theme.fg.faint)]];
    this.#scrolled = Math.max(0, Math.min(this.#scrolled, all.length - height));
    const end = all.length - this.#scrolled;
    const shown = all.slice(Math.max(0, end - height), end).map((row) => [span("│ ", theme.fg.border), ...row]);
    return box({ rows: [...list, ...air, ...shown] }, width, theme.fg.primary, {
      title: [span(clip(say.title, inner - 2), theme.bold)],
      bottomLeft: chosen && inner >= 40 ? [span(clip(chosen.logPath, inner - 4, "start"), theme.fg.faint)] : [],
    });
  }

  #row(command: BackgroundCommand, index: number, width: number, theme: Theme): Row {
    const [chosen, state] = [index === this.#index, this.#states.get(command.pid)];
    const action = state
      ? [span(say[state], theme.fg.faint)]
      : onClick([button(say.stop, theme.fg.error, false, theme)], () => this.#stop(command));
    const right = [...(width >= 50 ? [span(`pid ${command.pid}`, theme.fg.faint), gap(2)] : []), ...action];
    const colour = theme.fg[state ? "faint" : chosen ? "primary" : "foreground"];
    const name = span(
      clip(command.command.trim().slice(0, 4 * width), width - 4 - rowWidth(right)),
      colour,
      theme.bold,
    );
    return spread(
      onClick([span(chosen ? "› " : "  ", theme.fg.primary), name], () => this.#choose(index)),
      right,
      width,
    );
  }

  #choose(index: number): void {
    const { length } = this.#commands;
    [this.#index, this.#scrolled] = [(index + length) % length, 0];
    this.#host.send({ type: "watch_background", pid: this.#commands[this.#index]?.pid });
  }

  #stop(command: BackgroundCommand | undefined): void {
    if (!command || this.#states.has(command.pid)) return;
    this.#states.set(command.pid, "stopping");
    this.#host.send({ type: "stop_background", pid: command.pid });
  }
}
