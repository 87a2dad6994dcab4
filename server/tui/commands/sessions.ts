import type { AgentEvent } from "../../agent/protocol.ts";
import type { Destination } from "../../agent/undo/protocol.ts";
import { Asker } from "../asker.ts";
import type { Dialog, DialogHost, Manner } from "../dialogs/dialog.ts";
import type { Feature, SlashCommand, Ui } from "../ui.ts";
import { reasonOf } from "../words/problems.ts";
import { sessions } from "../words/sessions.ts";
import { confirmStopping } from "./tasks.ts";

type Dialogs = typeof import("../dialogs/sessions/index.ts");

/** The library of sessions, the working directory, and undo. */
export function sessionsFeature(ui: Ui): Feature {
  const asker = new Asker(ui);
  const { commands, manuals } = sessions;
  let hasBackground = false;
  let asking: { cwd: string; close(): void } | undefined;

  const open = (
    make: (dialogs: Dialogs, host: DialogHost) => Dialog | Promise<Dialog>,
    manner?: Manner,
  ): (() => void) => ui.open(async (host) => make(await import("../dialogs/sessions/index.ts"), host), manner);
  const browse = (): void => void open((dialogs, host) => dialogs.sessionList(host, asker), { private: true });
  const whenIdle = (command: SlashCommand): SlashCommand => ({
    ...command,
    run: (rest) => (ui.progress.busy ? ui.notify(sessions.busy(command.names[0]), "warning") : command.run?.(rest)),
  });

  function rollBack(rest: string): void {
    const [, to, number] = /^(to\s+)?(\d{1,9})$/i.exec(rest) ?? [];
    if (!rest) open((dialogs, host) => dialogs.rollbackPicker(host, asker));
    else if (!number || (!to && !Number(number))) ui.notify(sessions.rollbackUsage, "warning");
    else {
      const destination: Destination = to ? { keep: Number(number) } : { last: Number(number) };
      const send = (): void => ui.send({ type: "undo", to: destination, files: "own" });
      if (!hasBackground) send();
      else {
        asker.ask("preview", { span: destination }).then(
          ({ sinceMs }) => confirmStopping(ui, send, sinceMs),
          (error) => ui.notify(reasonOf(error), "warning"),
        );
      }
    }
  }

  function react(event: AgentEvent): void {
    asker.react(event);
    if (event.type === "background") hasBackground = event.commands.length > 0;
    else if (event.type === "undo_unsure") open((dialogs, host) => dialogs.undoQuestion(host, asker, event));
    else if (event.type === "undone") {
      // The prompt that the rollback gave back is in the conversation again.
      if (event.isRedo && ui.composer.draft.value === event.prompt) ui.composer.draft.clear();
      ui.notify(sessions.undone(event.isRedo, event.turns, event.restored, event.left));
    } else if (event.type === "workdir_gone") {
      asking?.close();
      const close = open((dialogs, host) => dialogs.directoryPicker(host, asker, event.cwd), {
        as: "offer",
        private: true,
      });
      asking = { cwd: event.cwd, close };
    } else if (event.type === "session" && event.session.cwd !== asking?.cwd) asking?.close();
  }

  return {
    react,
    keys: { f1: browse },
    hints: () => (ui.progress.busy ? [] : [{ key: "f1", label: sessions.hint }]),
    get commands(): SlashCommand[] {
      return [
        {
          names: ["new"],
          summary: commands.new,
          manual: manuals.new,
          run: () => confirmStopping(ui, () => ui.send({ type: "new_session" })),
        },
        { names: ["sessions"], summary: commands.sessions, manual: manuals.sessions, run: browse },
        whenIdle({
          names: ["resume"],
          summary: commands.resume,
          manual: manuals.resume,
          usage: "[id]",
          run: (id) => confirmStopping(ui, () => ui.send({ type: "open_session", id: id || undefined })),
        }),
        {
          names: ["diff"],
          summary: commands.diff,
          manual: manuals.diff,
          run: () => void open((dialogs, host) => dialogs.sessionDiff(host, asker)),
        },
        whenIdle({
          names: ["rollback"],
          summary: commands.rollback,
          manual: manuals.rollback,
          usage: "[N | to N]",
          run: rollBack,
        }),
        whenIdle({
          names: ["redo"],
          summary: commands.redo,
          manual: manuals.redo,
          run: () => ui.send({ type: "undo", to: "redo", files: "own" }),
        }),
        whenIdle({
          names: ["fork"],
          summary: commands.fork,
          manual: manuals.fork,
          run: () => void open((dialogs, host) => dialogs.fork(host, asker)),
        }),
        {
          names: ["rename"],
          summary: commands.rename,
          manual: manuals.rename,
          usage: "[title]",
          run: (title) =>
            void (title
              ? ui.send({ type: "rename", title })
              : open((dialogs, host) => dialogs.titleEditor(host, asker))),
        },
        whenIdle({
          names: ["chdir", "cd"],
          summary: commands.chdir,
          manual: manuals.chdir,
          usage: "[path]",
          run(typed): void {
            const path = typed.replace(/^(["'])(.+)\1$/, "$2");
            if (path) ui.send({ type: "chdir", path });
            else open((dialogs, host) => dialogs.directoryPicker(host, asker), { private: true });
          },
        }),
        {
          names: ["clear"],
          summary: commands.clear,
          manual: manuals.clear,
          run: () => void open((dialogs, host) => dialogs.clearQuestion(host, asker)),
        },
      ];
    },
  };
}
