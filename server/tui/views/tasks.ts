import type { BackgroundCommand } from "../../tools/events.ts";
import type { Todo } from "../../tools/result.ts";
import type { Row } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Role } from "../theme.ts";
import { tasks } from "../words/tasks.ts";
import { words } from "../words.ts";
import { gap, onClick, rowWidth, span, spread } from "./pieces.ts";
import type { Scene } from "./scene.ts";

const MAX_TODO_ROWS = 5;
const MARGIN = 2;

export const todoMarks: Record<Todo["status"], { mark: string; colour: Role; text: Role }> = {
  completed: { mark: "✓", colour: "success", text: "faint" },
  in_progress: { mark: "▸", colour: "primary", text: "foreground" },
  pending: { mark: "○", colour: "faint", text: "muted" },
};

/** `text` gives way to `note`, unless that would leave too little of it. */
function line(mark: string, colour: Role, text: string, role: Role, note: string, { width, theme }: Scene): Row {
  const inner = width - 2 * MARGIN;
  const right = note && inner - widthOf(note) >= 24 ? [gap(2), span(note, theme.fg.faint)] : [];
  const left = [span(`${mark} `, theme.fg[colour]), span(clip(text, inner - 2 - rowWidth(right)), theme.fg[role])];
  return [gap(MARGIN), ...spread(left, right, inner)];
}

/** The items around the one in hand. A finished list goes away, and on a short screen there is only that one. */
export function todoRows(todos: Todo[], scene: Scene): Row[] {
  const open = todos.findIndex(({ status }) => status !== "completed");
  if (open < 0) return [];
  const active = todos.findIndex(({ status }) => status === "in_progress");
  const rows = scene.height >= 24 && !scene.dialog ? MAX_TODO_ROWS : 1;
  const first = Math.max(0, Math.min((active < 0 ? open : active) - (rows > 1 ? 1 : 0), todos.length - rows));
  const done = todos.filter(({ status }) => status === "completed").length;
  return todos.slice(first, first + rows).map(({ status, content, active_form }, index) => {
    const { mark, colour, text } = todoMarks[status];
    const label = (status === "in_progress" && scene.progress.busy && active_form) || content;
    return line(mark, colour, label, text, index ? "" : tasks.todos.progress(done, todos.length), scene);
  });
}

export function sleepRow(untilMs: number, scene: Scene, skip: () => void): Row {
  const left = words.status.elapsed(Math.max(0, Math.ceil((untilMs - scene.nowMs) / 1000)));
  return onClick(line("…", "primary", tasks.sleep.left(left), "muted", "", scene), skip);
}

export function backgroundRow(commands: BackgroundCommand[], scene: Scene, list: () => void): Row[] {
  if (commands.length === 0) return [];
  const names = commands.map(({ command }) => command.slice(0, scene.width).trim()).join(" · ");
  const text = tasks.background.running(commands.length, names);
  return [onClick(line("●", "accent", text, "muted", "/background", scene), list)];
}
