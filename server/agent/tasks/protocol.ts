export type { ToolCommand as TaskCommand, ToolEvent as TaskEvent } from "../../tools/events.ts";
