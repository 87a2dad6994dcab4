import type { Handlers } from "../host.ts";
import type { UndoCommand } from "./protocol.ts";

export const undoHandlers: Handlers<UndoCommand> = {};
