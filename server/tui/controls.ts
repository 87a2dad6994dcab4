import type { Prompt } from "../agent/protocol.ts";
import type { Invocation, Registry } from "./commands/registry.ts";
import type { Dialog } from "./dialogs/dialog.ts";
import { shellCommandIn } from "./input/composer.ts";
import type { Sidebar } from "./sidebar/sidebar.ts";
import type { Keystroke } from "./terminal/decoder.ts";
import type { Mode, Ui } from "./ui.ts";
import type { Notice } from "./views/scene.ts";
import { words } from "./words.ts";

/** What the keys act on. */
export interface Controlled extends Ui {
  readonly registry: Registry;
  readonly dialog: Dialog | undefined;
  readonly mode: Mode | undefined;
  readonly sidebar: Sidebar;
  readonly pageRows: number;
  notice: Notice | undefined;
  openSetup(): void;
  repaint(): void;
}

const exitArmed: Notice = {
  get text(): string {
    return words.notices.exitArmed;
  },
  tone: "muted",
};

/** Why a command cannot be run as it is written. */
function objection({ name, rest, command, overruns }: Invocation): string | undefined {
  const { noArguments, unknownCommand, needsChoice, oneLine } = words.notices;
  if (!command) return unknownCommand(name);
  if (overruns) return oneLine(name);
  if (rest && !command.usage) return noArguments(name);
  return command.choices && !rest ? needsChoice(name, command.usage ?? "") : undefined;
}

/**
 * Runs a command or sends a prompt, calling `onTaken` just before. Otherwise it says why not. `shown` is the text as
 * its writer saw it: what a folded paste starts with makes no command.
 */
export function dispatch(
  app: Controlled,
  prompt: Prompt,
  onTaken?: (isWorthKeeping: boolean) => void,
  shown: string = prompt.text,
): string | undefined {
  const text = !prompt.from && /^[/!]/.test(shown) ? prompt.text : "";
  const [call, command] = [app.registry.parse(text), shellCommandIn(text)];
  if (command === "") return words.shell.empty;
  if (command && app.progress.busy) return words.shell.busy;
  const problem = call && objection(call);
  if (problem) return problem;
  onTaken?.(!call?.command?.run);
  if (call?.command?.run) call.command.run(call.rest);
  else {
    app.pane?.scrollToEnd();
    app.send(
      command ? { type: "run_command", command, from: app.guest } : { type: "prompt", from: app.guest, ...prompt },
    );
  }
  return undefined;
}

/** Enter: runs a command, sends the draft, or with no draft moves the turn along. */
export function submit(app: Controlled): void {
  const { composer, progress } = app;
  const { prompt, outline } = composer.draft;
  const call = app.registry.parse(outline);
  const isPrompt = !call || (call.command !== undefined && !call.command.run);
  if (call?.command?.choices && !call.rest) composer.offer(`/${call.name} `);
  else if (isPrompt && !composer.isShellCommand && progress.session && !progress.session.model) app.openSetup();
  else if (prompt.text.trim()) {
    const problem = dispatch(app, prompt, (keep) => composer.finish(keep ? prompt.text : undefined), outline);
    if (problem) app.notify(problem, "warning");
  } else if (progress.queue.length > 0) app.send({ type: "send_now" });
  else if (progress.unfinished || progress.activity.kind === "retry") app.send({ type: "continue" });
}

function cancel(app: Controlled, again: boolean): void {
  if (!app.composer.draft.isEmpty) {
    app.composer.draft.clear();
    app.notice = { text: words.notices.cleared, tone: "muted" };
  } else if (app.progress.busy) app.send({ type: "interrupt" });
  else if (again) app.exit();
  else app.notice = exitArmed;
}

/** Keys that work whatever has the keyboard. */
const anywhere: Record<string, (app: Controlled) => void> = {
  "ctrl+q": (app) => app.exit(),
  "ctrl+l": (app) => app.repaint(),
  "ctrl+x": (app) => app.pane?.toggleDetails(),
  "ctrl+end": (app) => app.pane?.scrollToEnd(),
};

/** Keys that neither a dialog nor the input wanted. */
const otherwise: Record<string, (app: Controlled, lastNotice: Notice | undefined) => void> = {
  enter: submit,
  tab: (app) => app.sidebar.focus(),
  "shift+tab": (app) => app.sidebar.focus(),
  "ctrl+g": (app) => app.sidebar.toggle(),
  escape: (app) => app.progress.busy && app.send({ type: app.progress.queue.length > 0 ? "withdraw" : "interrupt" }),
  "ctrl+c": (app, lastNotice) => cancel(app, lastNotice === exitArmed),
  pageUp: (app) => app.pane?.scrollBy(-app.pageRows),
  pageDown: (app) => app.pane?.scrollBy(app.pageRows),
};

export function handleKeystroke(app: Controlled, stroke: Keystroke): void {
  const key = stroke.type === "key" ? stroke.name : "";
  const lastNotice = app.notice;
  app.notice = undefined;
  const global = anywhere[key];
  if (global) global(app);
  // Typed ahead, it is meant for us even though a dialog has opened since.
  else if (
    key === "enter" &&
    app.dialog &&
    !app.progress.busy &&
    app.registry.parse(app.composer.draft.outline)?.command?.names.includes("exit")
  )
    submit(app);
  else if (
    !app.dialog?.handle(stroke) &&
    !(app.mode?.handle(stroke) ?? (app.sidebar.handle(stroke) || app.composer.handle(stroke)))
  ) {
    const [own] = app.registry.features.flatMap(
      ({ keys, inputKeys }) => keys?.[key] ?? (app.mode ? undefined : inputKeys?.[key]) ?? [],
    );
    (own ?? (app.mode ? undefined : otherwise[key]))?.(app, lastNotice);
  }
}

/** The keystroke that a hint stands for. */
export function keystrokeOf(key: string): Keystroke {
  if (key.length === 1) return { type: "text", text: key };
  return { type: "key", name: key === "ctrl+j" ? "newline" : key };
}
