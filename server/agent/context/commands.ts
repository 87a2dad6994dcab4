import { setImmediate as nextTurn } from "node:timers/promises";
import { IcodeError } from "../../base/problem.ts";
import { pickModel } from "../../config/model-profiles.ts";
import type { Handlers } from "../host.ts";
import { reconfigure } from "../setup/commands.ts";
import type { ContextCommand } from "./protocol.ts";
import { countHuge } from "./tokens.ts";

export const contextHandlers: Handlers<ContextCommand> = {
  compact({ instruction }, { session }): void {
    session.requireIdle("compact");
    session.work({ kind: "compacting" }, async (signal) => {
      if (await session.scope.context.compact({ reason: "user", instruction }, signal)) return;
      throw new IcodeError("nothing_to_compact", "There is nothing to compact yet.");
    });
  },

  async set_window({ model, tokens }, host): Promise<void> {
    const { session, options } = host;
    const { profiles, skipped } = session.scope.kit.config.models;
    const profile = pickModel(profiles, model, skipped);
    if (!profile) return;
    (await import("../../config/model-saving.ts")).setContextWindow(options.env, profile, tokens);
    session.requireIdle("use /reload to apply the new window");
    await reconfigure(host);
    if (session.scope.journal.history.overflowed) session.continue();
  },

  async measure_context(_, { session }): Promise<void> {
    await countHuge(session.scope.journal.history.messages);
    session.scope.context.announce();
  },

  async load_earlier({ tip }, { session, emit }): Promise<void> {
    // Whoever reads a long log asks for page after page, and keys must get through in between.
    await nextTurn();
    emit({ type: "earlier", tip, entries: await session.scope.journal.log.page(tip) });
  },
};
