import type { BackgroundCommand } from "../../tools/events.ts";
import type { Todo } from "../../tools/result.ts";
import type { Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Ui } from "../ui.ts";
import { button, gap, paragraph, span } from "../views/pieces.ts";
import type { Scene } from "../views/scene.ts";
import { todoMarks } from "../views/tasks.ts";
import { tasks } from "../words/tasks.ts";
import { fixed, type Section, type SidebarTab } from "./tab.ts";

const TODO_CHARS = 300;

/** The to-do list, and the background commands with the output of one. */
export class TasksTab implements SidebarTab {
  readonly id = "tasks";
  /** Whose output the core is sending, at anyone's wish. */
  watched: number | undefined;
  output: { pid: number; text: string; laidOut?: { rows: Row[]; key: unknown[] } } | undefined;
  readonly #ui: Ui;
  readonly #state: () => { todos: Todo[]; commands: BackgroundCommand[] };
  #chosen: number | undefined;

  constructor(ui: Ui, state: () => { todos: Todo[]; commands: BackgroundCommand[] }) {
    [this.#ui, this.#state] = [ui, state];
  }

  get title(): string {
    return tasks.tab.title;
  }

  get empty(): string {
    return tasks.tab.empty;
  }

  sections(scene: Scene, width: number): Section[] {
    const { todos, commands } = this.#state();
    const chosen = commands.find(({ pid }) => pid === this.#chosen) ?? commands.at(-1);
    // The list of background commands, while it is open, has a choice of its own.
    if (!scene.dialog) this.#watch(chosen?.pid);
    return [todoList(todos, scene, width), ...(chosen ? this.#background(commands, chosen, scene, width) : [])];
  }

  leave(): void {
    this.#watch(undefined);
  }

  #watch(pid: number | undefined): void {
    if (pid !== this.watched) this.#ui.send({ type: "watch_background", pid });
  }

  #background(commands: BackgroundCommand[], chosen: BackgroundCommand, scene: Scene, width: number): Section[] {
    const { theme } = scene;
    const { background } = tasks;
    const names = commands.map((each) => [
      span(each === chosen ? "● " : "○ ", theme.fg.accent),
      span(clip(each.command.trim(), width - 2), theme.fg[each === chosen ? "foreground" : "muted"]),
    ]);
    const choose = (index: number): void => {
      this.#chosen = commands[index]?.pid;
    };
    const output = this.#outputRows(chosen.pid, scene, width);
    const stop = button(background.stop, theme.fg.error, false, theme);
    return [
      fixed(names, { title: background.title, note: String(commands.length), choose }),
      fixed(output, { anchor: output.length }),
      fixed([[stop, span(`  pid ${chosen.pid}`, theme.fg.faint)]], {
        choose: () => this.#ui.send({ type: "stop_background", pid: chosen.pid }),
      }),
    ];
  }

  #outputRows(pid: number, { theme }: Scene, width: number): Row[] {
    const output = this.output?.pid === pid ? this.output : undefined;
    if (!output?.text.trim()) return [[span(tasks.background.noOutput, theme.fg.faint)]];
    if (output.laidOut?.key[0] !== width || output.laidOut.key[1] !== theme) {
      const bar = span("│ ", theme.fg.border);
      const rows = paragraph(output.text.trimEnd(), width - bar.width, theme.fg.muted).map((row) => [bar, ...row]);
      output.laidOut = { rows, key: [width, theme] };
    }
    return output.laidOut.rows;
  }
}

function todoList(todos: Todo[], { theme: { fg } }: Scene, width: number): Section {
  const items = todos.map(({ status, content }) => {
    const { mark, colour, text } = todoMarks[status];
    const rows = paragraph(content.slice(0, TODO_CHARS), width - 2, fg[text]);
    return rows.map((row, y) => [y ? gap(2) : span(`${mark} `, fg[colour]), ...row]);
  });
  const open = todos.findIndex(({ status }) => status !== "completed");
  const done = todos.filter(({ status }) => status === "completed").length;
  const anchor = items.slice(0, Math.max(0, open)).flat().length;
  return fixed(items.flat(), { title: tasks.todos.title, note: tasks.todos.progress(done, todos.length), anchor });
}
