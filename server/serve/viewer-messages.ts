import * as z from "zod/mini";
import { limits } from "../../shared/limits.ts";
import type { Size, ViewerMessage } from "../../shared/protocol.ts";
import { attempt } from "../base/problem.ts";

// A hidden or collapsed window measures 0, or NaN, which JSON writes as null. That is no fault, only no size.
const extent = z.catch(z.number(), 0);
const size = z.object({ cols: extent, rows: extent });
const more = z.optional(z.boolean());

const schema: z.ZodMiniType<ViewerMessage> = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("hello"),
    version: z.number(),
    token: z.string(),
    size: z.optional(size),
    terminal: z.optional(z.string()),
    name: z.optional(z.string()),
    dark: z.optional(z.boolean()),
  }),
  z.object({ type: z.literal("name"), name: z.string() }),
  z.object({ type: z.literal("attention"), looking: z.boolean() }),
  z.object({ type: z.literal("shade"), dark: z.boolean() }),
  z.object({ type: z.literal("typing") }),
  z.object({ type: z.literal("compose"), id: z.number(), text: z.string(), more }),
  z.object({ type: z.literal("upload"), id: z.number(), name: z.string(), data: z.string(), more }),
  z.object({ type: z.literal("answer"), approvalId: z.string(), approved: z.boolean() }),
  z.object({ type: z.literal("input"), data: z.string(), more, atMs: z.optional(z.number()) }),
  z.object({ type: z.literal("hold") }),
  z.object({ type: z.literal("resize"), size }),
  z.object({ type: z.literal("ack"), bytes: z.number() }),
  z.object({ type: z.literal("ping") }),
  z.object({ type: z.literal("start") }),
]);

/** Undefined for anything that is not in the protocol. */
export function parseViewerMessage(text: string): ViewerMessage | undefined {
  return attempt(() => schema.parse(JSON.parse(text)));
}

/** The nearest size within the limits, or undefined if `size` is empty. */
export function usableSize(size: Size | undefined): Size | undefined {
  if (!size || size.cols < 1 || size.rows < 1) return undefined;
  const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(Math.floor(value), min), max);
  return {
    cols: clamp(size.cols, limits.minColumns, limits.maxColumns),
    rows: clamp(size.rows, limits.minRows, limits.maxRows),
  };
}
