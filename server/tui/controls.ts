import type { Prompt } from "../agent/protocol.ts";
import type { Registry } from "./commands/registry.ts";
import type { Dialog } from "./dialogs/dialog.ts";
import type { Keystroke } from "./terminal/decoder.ts";
import type { Mode, Ui } from "./ui.ts";
import type { Hint, Notice } from "./views/scene.ts";
import { words } from "./words.ts";

/** What the keys act on. */
export interface Controlled extends Ui {
  readonly registry: Registry;
  readonly dialog: Dialog | undefined;
  readonly mode: Mode | undefined;
  readonly pageRows: number;
  notice: Notice | undefined;
  openSetup(): void;
  repaint(): void;
}

const exitArmed: Notice = { text: words.notices.exitArmed, tone: "muted" };

/** Runs a command or sends a prompt, calling `onTaken` just before. Otherwise it says why not. */
export function dispatch(app: Controlled, prompt: Prompt, onTaken?: (isPrompt: boolean) => void): string | undefined {
  const call = prompt.from ? undefined : app.registry.parse(prompt.text);
  const { noArguments, unknownCommand, needsChoice } = words.notices;
  if (call && !call.command) return unknownCommand(call.name);
  if (call?.rest && !call.command?.usage) return noArguments(call.name);
  if (call?.command?.choices && !call.rest) return needsChoice(call.name, call.command.usage ?? "");
  onTaken?.(!call);
  if (call) call.command?.run(call.rest);
  else {
    app.pane?.scrollToEnd();
    app.send({ type: "prompt", from: app.guest, ...prompt });
  }
  return undefined;
}

/** Enter: runs a command, sends the draft, or with no draft moves the turn along. */
export function submit(app: Controlled): void {
  const { composer, progress } = app;
  const { prompt } = composer.draft;
  const call = app.registry.parse(prompt.text);
  if (call?.command?.choices && !call.rest) composer.offer(`/${call.name} `);
  else if (!call && progress.session && !progress.session.model) app.openSetup();
  else if (prompt.text.trim()) {
    const problem = dispatch(app, prompt, (isPrompt) => composer.finish(isPrompt ? prompt.text : undefined));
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
  else if (!app.dialog?.handle(stroke) && !(app.mode ?? app.composer).handle(stroke)) {
    const own = app.registry.features.find(({ keys }) => keys?.[key])?.keys?.[key];
    (own ?? (app.mode ? undefined : otherwise[key]))?.(app, lastNotice);
  }
}

/** The keys worth naming at this moment, the most useful first. */
export function currentHints({ dialog, mode, progress, pane, composer, registry }: Controlled): Hint[] {
  if (dialog) return dialog.hints;
  if (mode) return mode.hints;
  const { hints } = words;
  const { busy, queue, activity } = progress;
  const blank = composer.draft.isEmpty;
  const hasConversation = pane !== undefined && !pane.isEmpty;
  const candidates: [boolean, string, string][] = [
    [busy, "escape", queue.length > 0 ? hints.withdraw : hints.interrupt],
    [blank && queue.length > 0, "enter", words.queue.sendNow],
    [blank && queue.length === 0 && activity.kind === "retry", "enter", hints.retryNow],
    [!busy, "/", hints.commands],
    [true, "ctrl+j", hints.newline],
    [hasConversation, "ctrl+x", hints.details],
    [true, "ctrl+q", hints.quit],
    [hasConversation, "pageUp", hints.scroll],
  ];
  const own = candidates.flatMap(([applies, key, label]) => (applies ? [{ key, label }] : []));
  return own.toSpliced(1, 0, ...registry.features.flatMap((feature) => feature.hints?.() ?? []));
}

/** The keystroke that a hint stands for. */
export function keystrokeOf(key: string): Keystroke {
  if (key.length === 1) return { type: "text", text: key };
  return { type: "key", name: key === "ctrl+j" ? "newline" : key };
}
