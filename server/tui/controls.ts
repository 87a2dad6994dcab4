import type { Command } from "../agent/protocol.ts";
import { parseCommand } from "./commands.ts";
import type { Dialog } from "./dialogs/dialog.ts";
import type { Composer } from "./input/composer.ts";
import type { Progress } from "./progress.ts";
import type { Keystroke } from "./terminal/decoder.ts";
import type { TranscriptPane } from "./transcript/pane.ts";
import type { Hint, Notice } from "./views/scene.ts";
import { words } from "./words.ts";

/** What the keys act on. */
export interface Controlled {
  readonly progress: Progress;
  readonly composer: Composer;
  readonly pane: TranscriptPane | undefined;
  readonly dialog: Dialog | undefined;
  readonly pageRows: number;
  notice: Notice | undefined;
  send(command: Command): void;
  openSetup(): void;
  repaint(): void;
  exit(): void;
}

const exitArmed: Notice = { text: words.notices.exitArmed, tone: "muted" };

/** Enter: runs a command, sends the draft, or with no draft moves the turn along. */
export function submit(app: Controlled): void {
  const { composer, progress } = app;
  const text = composer.draft.value;
  const call = parseCommand(text);
  if (call?.command && !call.rest) {
    composer.finish();
    call.command.run({ send: (command) => app.send(command), exit: () => app.exit() });
  } else if (call) {
    const { noArguments, unknownCommand } = words.notices;
    app.notice = { text: (call.command ? noArguments : unknownCommand)(call.name), tone: "warning" };
  } else if (progress.session && !progress.session.model) app.openSetup();
  else if (text.trim()) {
    composer.finish(text);
    app.pane?.scrollToEnd();
    app.send({ type: "prompt", text });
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
  // A whole command in the input is meant for us, even while a dialog waits.
  else if (key === "enter" && parseCommand(app.composer.draft.outline)?.command && !app.progress.busy) submit(app);
  else if (!app.dialog?.handle(stroke) && !app.composer.handle(stroke)) otherwise[key]?.(app, lastNotice);
}

/** The keys worth naming at this moment, the most useful first. */
export function currentHints({ dialog, progress, pane, composer }: Controlled): Hint[] {
  if (dialog) return dialog.hints;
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
  return candidates.flatMap(([applies, key, label]) => (applies ? [{ key, label }] : []));
}

/** The keystroke that a hint stands for. */
export function keystrokeOf(key: string): Keystroke {
  if (key.length === 1) return { type: "text", text: key };
  return { type: "key", name: key === "ctrl+j" ? "newline" : key };
}
