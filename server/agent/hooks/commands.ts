import type { Handlers } from "../host.ts";
import { answering } from "../questions.ts";
import type { HooksCommand } from "./protocol.ts";

export const hookHandlers: Handlers<HooksCommand> = {
  list_hooks: answering((_, { session }) => session.hooks.list()),
};
