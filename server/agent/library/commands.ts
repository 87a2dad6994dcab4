import type { Handlers } from "../host.ts";
import type { LibraryCommand } from "./protocol.ts";

export const libraryHandlers: Handlers<LibraryCommand> = { new_session: (_, host) => host.open({}) };
