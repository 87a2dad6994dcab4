import type { Handlers } from "../host.ts";
import type { TaskCommand } from "./protocol.ts";

export const taskHandlers: Handlers<TaskCommand> = {};
