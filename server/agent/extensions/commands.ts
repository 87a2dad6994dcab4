import { IcodeError } from "../../base/problem.ts";
import type { Handlers } from "../host.ts";
import { answering } from "../questions.ts";
import type { ExtensionCommand } from "./protocol.ts";

export const extensionHandlers: Handlers<ExtensionCommand> = {
  list_extensions: answering((_, { session }) => session.extensions.list()),

  async switch_extension({ id, on }, { session, options }): Promise<void> {
    session.requireIdle("switch the extension");
    const { kit } = session.scope;
    const { findExtensions, switchExtension } = await import("../../extensions/modules/discovery.ts");
    if (!findExtensions(options.env, kit.config.project).some((found) => found.id === id))
      throw new IcodeError("extension_not_found", `There is no extension named ${id}. /extensions lists them.`);
    switchExtension(options.env, kit.cwd, id, on);
    session.extensions.equip();
  },
};
