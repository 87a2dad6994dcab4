import { toProblem } from "../../base/problem.ts";
import type { Handlers } from "../host.ts";
import { answer } from "../questions.ts";
import type { FileListCommand } from "./protocol.ts";

export const fileListHandlers: Handlers<FileListCommand> = {
  changed_files: ({ ticket }, { session, emit }) =>
    void answer(emit, ticket, async () => (await import("./changed.ts")).changedFiles(await session.changes.recorder)),

  list_files(_, { session, emit }): void {
    const { cwd } = session.scope.kit;
    import("./list.ts")
      .then(({ listFiles }) => listFiles(session.scope))
      .then(
        (paths) => emit({ type: "file_list", cwd, paths }),
        (error) => emit({ type: "file_list", cwd, paths: [], problem: toProblem(error) }),
      );
  },
};
