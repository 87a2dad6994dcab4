import type { Handlers, Host } from "../host.ts";
import { answer } from "../questions.ts";
import type { UndoCommand } from "./protocol.ts";
import type { Recorder } from "./recorder.ts";

type Review = typeof import("./review.ts");

function review({ emit, session }: Host, ticket: number, ask: (review: Review, recorder: Recorder) => unknown): void {
  void answer(emit, ticket, async () => ask(await import("./review.ts"), await session.changes.recorder));
}

export const undoHandlers: Handlers<UndoCommand> = {
  list_turns: ({ ticket }, host) => review(host, ticket, ({ listTurns }, recorder) => listTurns(recorder)),
  preview: ({ ticket, span }, host) => review(host, ticket, ({ preview }, recorder) => preview(recorder, span)),
  file_diff: ({ ticket, path }, host) => review(host, ticket, ({ fileDiff }, recorder) => fileDiff(recorder, path)),
  undo(command, { session }): void {
    session.requireIdle(command.to === "redo" ? "redo" : "roll back");
    session.work({ kind: "restoring" }, async (signal) => (await import("./undo.ts")).undo(session, command, signal));
  },
};
