import * as z from "zod";
import { imageSchema, replySchema } from "../models/conversation.ts";
import { callLabelSchema, toolResultSchema } from "../tools/result.ts";
import { contextEntries } from "./entries/context.ts";
import { ownCommandEntries } from "./entries/own-command.ts";
import { problemSchema } from "./entries/problem.ts";
import { setupSchema } from "./entries/setup.ts";
import { stamp } from "./entries/stamp.ts";
import { undoEntries } from "./entries/undo.ts";

export const LOG_VERSION = 1;

/** Where a session works and with what: the directory, the agent's name and the model profile's id. */
export type Setup = z.infer<typeof setupSchema>;

/** The first line of a log. */
export const headerSchema = setupSchema.extend({
  type: z.literal("session"),
  version: z.literal(LOG_VERSION),
  id: z.string(),
  at: z.number(),
  frontEnd: z.enum(["tui", "cli", "acp", "workflow"]),
});
export type Header = z.infer<typeof headerSchema>;

// Like its larger parts, it is built when a log is first read, which a new session never does.
export const entrySchema = z.lazy(() =>
  z.discriminatedUnion("type", [
    /** A user's message. It starts a turn unless it was typed `midTurn`. `from` names the guest who wrote it. */
    z.object({
      ...stamp,
      type: z.literal("prompt"),
      text: z.string(),
      midTurn: z.boolean(),
      from: z.string().optional(),
      images: z.array(imageSchema).optional(),
      files: z.array(z.string()).optional(),
    }),
    /** `labels` runs parallel to `reply.calls`. */
    z.object({ ...stamp, type: z.literal("reply"), reply: replySchema, labels: z.array(callLabelSchema) }),
    /** Written before the tool acts. A call that was invalid or declined has none. `edited`: its new command or path. */
    z.object({ ...stamp, type: z.literal("tool_start"), callId: z.string(), edited: z.string().optional() }),
    z.object({
      ...stamp,
      type: z.literal("tool_result"),
      callId: z.string(),
      result: toolResultSchema,
      durationMs: z.number(),
    }),
    /** Something that icode tells the model. It is not shown. */
    z.object({ ...stamp, type: z.literal("reminder"), text: z.string() }),
    /** A turn that was continued has one of these for each time that it stopped. */
    z.object({
      ...stamp,
      type: z.literal("turn_end"),
      outcome: z.enum(["done", "interrupted", "failed"]),
      problem: problemSchema.optional(),
      durationMs: z.number(),
    }),
    z.object({ ...stamp, type: z.literal("setup"), setup: setupSchema }),
    ...contextEntries,
    ...undoEntries,
    ...ownCommandEntries,
  ]),
);
export type Entry = z.infer<typeof entrySchema>;
export type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;
export type Outcome = EntryOf<"turn_end">["outcome"];

/** An entry before the log has stamped it. */
export type NewEntry = { [Type in Entry["type"]]: Omit<EntryOf<Type>, keyof typeof stamp> }[Entry["type"]];

export function startsTurn(entry: Entry): entry is EntryOf<"prompt"> {
  return entry.type === "prompt" && !entry.midTurn;
}
