import type { Handlers } from "../host.ts";
import { answering } from "../questions.ts";
import type { BuddyCommand } from "./protocol.ts";

export const buddyHandlers: Handlers<BuddyCommand> = {
  pet_buddy: answering(async ({ character }, { session }) =>
    (await import("./voice.ts")).speak(session.scope, character),
  ),
};
