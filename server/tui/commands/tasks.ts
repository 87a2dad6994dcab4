import { OWN_CALL_ID } from "../../agent/own-command/protocol.ts";
import { todosIn } from "../../agent/tasks/todos.ts";
import type { BackgroundCommand } from "../../tools/events.ts";
import type { Todo } from "../../tools/result.ts";
import type { Row } from "../screen/frame.ts";
import { TasksTab } from "../sidebar/tasks.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import type { Hint } from "../views/scene.ts";
import { backgroundRow, sleepRow, todoRows } from "../views/tasks.ts";
import { tasks } from "../words/tasks.ts";

const running = new WeakMap<Ui, BackgroundCommand[]>();
const confirming = new WeakSet<Ui>();

/** Calls `proceed`, but asks first if that would stop background commands: those started at or after `sinceMs`. */
export function confirmStopping(ui: Ui, proceed: () => void, sinceMs = 0): void {
  const doomed = (running.get(ui) ?? []).filter(({ startedMs }) => startedMs >= sinceMs);
  // To ask for it again while the question shows is an answer.
  if (doomed.length === 0 || confirming.has(ui)) {
    proceed();
    return;
  }
  const { background } = tasks;
  const spec = {
    title: background.confirm(doomed.length),
    body: doomed.map(({ command }) => command.trim().replace(/\s+/g, " ")).join("\n"),
    items: [{ label: background.keep }, { label: background.proceed, danger: true, run: proceed }],
  };
  confirming.add(ui);
  ui.open(async (host) => {
    const { Picker } = await import("../dialogs/picker.ts");
    return Object.assign(new Picker(spec, host, undefined), { dispose: () => confirming.delete(ui) });
  });
}

/** The to-do list, the agent's questions, its waits and its background commands. */
export function tasksFeature(ui: Ui): Feature {
  let todos: Todo[] = [];
  let closeQuestions: (() => void) | undefined;
  /** By call id. */
  const [sleeps, shellCalls] = [new Map<string, number>(), new Map<string, boolean>()];
  const stopWaiting = (): void => ui.send({ type: "stop_waiting" });
  const list = (): void => {
    if (!running.get(ui)?.length) ui.notify(tasks.background.none);
    else
      ui.open(
        async (host) => new (await import("../dialogs/background.ts")).BackgroundDialog(running.get(ui) ?? [], host),
      );
  };

  const tab = new TasksTab(ui, () => ({ todos, commands: running.get(ui) ?? [] }));

  return {
    get commands(): SlashCommand[] {
      const { summary, manual } = tasks.background;
      return [{ names: ["background", "jobs"], summary, manual, run: list }];
    },
    sidebarTabs: [tab],
    sent(command): void {
      if (command.type === "watch_background") tab.watched = command.pid;
    },
    keys: { "ctrl+b": () => (ui.progress.activity.kind === "tools" ? stopWaiting() : list()) },
    hints(): Hint[] {
      if (sleeps.size > 0) return [{ key: "ctrl+b", label: tasks.sleep.skip }];
      return [...shellCalls.values()].includes(true) ? [{ key: "ctrl+b", label: tasks.background.move }] : [];
    },
    react(event): void {
      if (event.type === "opened") todos = event.entries.map(todosIn).findLast(Boolean) ?? [];
      else if (event.type === "background") running.set(ui, event.commands);
      else if (event.type === "background_output") tab.output = { ...event };
      else if (event.type === "questions_closed") closeQuestions?.();
      else if (event.type === "questions") {
        const load = import("../dialogs/questions.ts");
        closeQuestions = ui.open(async (host) => new (await load).QuestionsDialog(event, host), { as: "question" });
      } else if (event.type === "sleeping") {
        if (event.untilMs) sleeps.set(event.callId, event.untilMs);
        else sleeps.delete(event.callId);
      } else if (event.type === "entry") {
        const { entry } = event;
        todos = todosIn(entry) ?? todos;
        if (entry.type === "reply") {
          entry.reply.calls.forEach(
            ({ id }, index) => void (entry.labels[index]?.kind === "shell" && shellCalls.set(id, false)),
          );
        } else if (entry.type === "tool_start" && shellCalls.has(entry.callId)) shellCalls.set(entry.callId, true);
        else if (entry.type === "tool_result") shellCalls.delete(entry.callId);
        else if (entry.type === "command") shellCalls.set(OWN_CALL_ID, true);
        else if (entry.type === "command_result") shellCalls.delete(OWN_CALL_ID);
      }
    },
    panel: (scene): Row[] => [
      ...(scene.sidebar.showing === tab.id
        ? []
        : [...todoRows(todos, scene), ...backgroundRow(running.get(ui) ?? [], scene, list)]),
      ...(sleeps.size > 0 ? [sleepRow(Math.max(...sleeps.values()), scene, stopWaiting)] : []),
    ],
  };
}
