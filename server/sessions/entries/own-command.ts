import * as z from "zod";
import { toolResultSchema } from "../../tools/result.ts";
import { stamp } from "./stamp.ts";

/** A shell command that a person ran between turns. The first is written before it starts. */
export const ownCommandEntries = [
  z.object({ ...stamp, type: z.literal("command"), command: z.string(), from: z.string().optional() }),
  z.object({ ...stamp, type: z.literal("command_result"), result: toolResultSchema, durationMs: z.number() }),
] as const;
