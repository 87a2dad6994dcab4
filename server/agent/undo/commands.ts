import type { Handlers } from "../host.ts";
import { answering } from "../questions.ts";
import type { UndoCommand } from "./protocol.ts";

const review = (): Promise<typeof import("./review.ts")> => import("./review.ts");

export const undoHandlers: Handlers<UndoCommand> = {
  list_turns: answering(async (_, { session }) => (await review()).listTurns(await session.changes.recorder)),
  preview: answering(async ({ span }, { session }) => (await review()).preview(await session.changes.recorder, span)),
  file_diff: answering(async ({ path }, { session }) =>
    (await review()).fileDiff(await session.changes.recorder, path),
  ),
  undo(command, { session }): void {
    session.requireIdle(command.to === "redo" ? "redo" : "roll back");
    session.work({ kind: "restoring" }, async (signal) => (await import("./undo.ts")).undo(session, command, signal));
  },
};
