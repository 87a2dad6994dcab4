import { toProblem } from "../../base/problem.ts";
import type { Handlers } from "../host.ts";
import type { OwnCommand } from "./protocol.ts";

export const ownCommandHandlers: Handlers<OwnCommand> = {
  async run_command({ command, from }, { session, emit }): Promise<void> {
    try {
      const { runOwnCommand } = await import("./run.ts");
      runOwnCommand(session, command, from);
    } catch (error) {
      emit({ type: "returned", text: `!${command}`, problem: toProblem(error) });
    }
  },
};
