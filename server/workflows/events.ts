import * as z from "zod";
import { problemSchema as problem } from "../sessions/entries/problem.ts";
import type { Graph } from "./graph/graph.ts";

const named = { id: z.string(), loop: z.string().optional() };
const tries = { timeoutSeconds: z.number().nullable(), maxAttempts: z.number(), backoffSeconds: z.number() };
const text = z.string().optional();

export const graphSchema: z.ZodType<Graph> = z.object({
  title: z.string(),
  description: z.string(),
  nodes: z.array(
    z.discriminatedUnion("kind", [
      z.object({ ...named, kind: z.literal("code"), ...tries }),
      z.object({ ...named, kind: z.literal("agent"), ...tries, profile: text, model: text, instructionsSuffix: text }),
      z.object({ ...named, kind: z.literal("join"), combines: z.boolean() }),
      z.object({
        ...named,
        kind: z.literal("loop"),
        entry: z.string(),
        exit: z.string(),
        maxIterations: z.number(),
        onExhausted: z.enum(["continue", "fail"]),
      }),
    ]),
  ),
  edges: z.array(z.object({ from: z.string(), to: z.string(), kind: z.enum(["always", "when", "case", "default"]) })),
  start: z.string(),
  outputs: z.array(z.string()),
});

const value = z.object({ text: z.string(), data: z.unknown().optional() });
const at = { at: z.number(), node: z.string(), iteration: z.number() };

/** A line of a run's events.jsonl. `at` is a time since 1970. */
export const runEventSchema = z.discriminatedUnion("type", [
  /** The start of the run, and of each resumption. */
  z.object({ at: z.number(), type: z.literal("began"), graph: graphSchema, sourceHash: z.string() }),
  /** An attempt. Only the first has the `input`, and a join's has none. */
  z.object({ ...at, type: z.literal("started"), input: value.optional(), transcript: z.uuid().optional() }),
  z.object({ ...at, type: z.enum(["progress", "printed"]), text: z.string() }),
  z.object({ ...at, type: z.literal("finished"), value }),
  z.object({ ...at, type: z.literal("failed"), problem, next: z.enum(["retrying", "awaiting_retry", "failed"]) }),
  z.object({ ...at, type: z.literal("skipped") }),
  z.object({ ...at, type: z.literal("routed"), targets: z.array(z.string()) }),
  /** Of a loop. `iteration` is the round. */
  z.object({ ...at, type: z.literal("judged"), isDone: z.boolean() }),
  z.object({
    at: z.number(),
    type: z.literal("ended"),
    outcome: z.enum([
      "completed",
      "node_failed",
      "loop_exhausted",
      "cancelled",
      "worker_lost",
      "storage_failed",
      "orphaned",
    ]),
    reason: text,
    node: text,
    problem: problem.optional(),
    outputs: z.array(z.object({ nodeId: z.string(), activationId: z.string(), value })),
  }),
]);

export type RunEvent = z.infer<typeof runEventSchema>;
export type EventOf<Type extends RunEvent["type"]> = RunEvent & { type: Type };
export type Ending = EventOf<"ended">;
/** An event before it has been given its time. */
export type News<Event = RunEvent> = Event extends RunEvent ? Omit<Event, "at"> : never;
