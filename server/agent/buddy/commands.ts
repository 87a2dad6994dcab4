import { toProblem } from "../../base/problem.ts";
import type { Handlers } from "../host.ts";
import type { BuddyCommand } from "./protocol.ts";

export const buddyHandlers: Handlers<BuddyCommand> = {
  pet_buddy({ character }, { session, emit }): void {
    import("./voice.ts")
      .then(({ speak }) => speak(session.scope, character))
      .then(
        (text) => emit({ type: "buddy_said", text }),
        (error) => emit({ type: "buddy_said", text: "", problem: toProblem(error) }),
      );
  },
};
