import type { Handlers } from "../host.ts";
import type { ContextCommand } from "./protocol.ts";

export const contextHandlers: Handlers<ContextCommand> = {};
