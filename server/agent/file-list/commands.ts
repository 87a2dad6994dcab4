import type { Handlers } from "../host.ts";
import { answering } from "../questions.ts";
import type { FileListCommand } from "./protocol.ts";

export const fileListHandlers: Handlers<FileListCommand> = {
  changed_files: answering(async (_, { session }) =>
    (await import("./changed.ts")).changedFiles(await session.changes.recorder),
  ),
  list_files: answering(async (_, { session }) => (await import("./list.ts")).listFiles(session.scope)),
};
