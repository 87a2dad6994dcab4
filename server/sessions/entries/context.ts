import * as z from "zod";
import { imageSchema, replySchema, usageSchema } from "../../models/conversation.ts";
import { todoSchema } from "../../tools/result.ts";
import { setupSchema } from "./setup.ts";
import { stamp } from "./stamp.ts";

const content = { text: z.string(), images: z.array(imageSchema).optional() };

const itemSchema = z.lazy(() =>
  z.object({
    /** The entry that it came from. A result has its call's. */
    id: z.number(),
    /** Counted from 1. */
    turn: z.number(),
    /** The last three are what a compaction leaves. */
    kind: z.enum(["prompt", "reminder", "reply", "result", "summary", "last_words", "carried"]),
    message: z.discriminatedUnion("role", [
      z.object({ role: z.literal("user"), ...content }),
      z.object({ role: z.literal("assistant"), reply: replySchema }),
      z.object({ role: z.literal("tool"), callId: z.string(), failed: z.boolean(), ...content }),
    ]),
  }),
);
/** A message that the model is sent, and its place in the session. */
export type Item = z.infer<typeof itemSchema>;

const factsSchema = z.lazy(() =>
  z.object({
    turns: z.number(),
    compactions: z.number(),
    /** How the latest turn ended, or `open` if it has not. */
    turn: z.enum(["done", "interrupted", "failed", "open"]).optional(),
    /** Of every request so far. */
    usage: usageSchema,
    todos: z.array(todoSchema),
    /** The latest plans that the user did not turn down, oldest first. */
    plans: z.array(z.object({ text: z.string(), answer: z.string() })),
  }),
);
/** What is known of a session besides its messages. */
export type Facts = z.infer<typeof factsSchema>;

export const contextEntries = [
  /** It holds all that is needed to go on, so a resume reads nothing before it. */
  z.object({
    ...stamp,
    type: z.literal("compaction"),
    /** What it folded: the entries from `fromId` up to but not including `keptId`, which lie in these turns. */
    span: z.object({ fromId: z.number(), keptId: z.number(), fromTurn: z.number(), toTurn: z.number() }),
    /** Of finished turns. With neither this nor `lastWords`, it only trimmed. */
    summary: z.string().optional(),
    lastWords: z.string().optional(),
    tokensBefore: z.number(),
    tokensAfter: z.number(),
    /** What it folded is gone from the disk, so no earlier entry can become the tip again. */
    erased: z.boolean(),
    setup: setupSchema,
    facts: factsSchema,
    items: z.array(itemSchema),
  }),
  /** Of a request outside the conversation, such as for a summary, a title or a verdict. */
  z.object({ ...stamp, type: z.literal("usage"), usage: usageSchema }),
] as const;
