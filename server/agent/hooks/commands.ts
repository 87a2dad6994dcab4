import type { Handlers } from "../host.ts";
import type { HooksCommand } from "./protocol.ts";

export const hookHandlers: Handlers<HooksCommand> = {
  list_hooks: async ({ requestId }, { session, emit }) =>
    emit({ type: "hooks", requestId, files: await session.hooks.list() }),
};
