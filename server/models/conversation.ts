import * as z from "zod";

export const toolCallSchema = z.object({
  /** Unique within the session. */
  id: z.string(),
  name: z.string(),
  /** JSON text exactly as the model wrote it, so it may be malformed. */
  arguments: z.string(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

/** A picture that has been checked and scaled, so that every service takes it. */
export const imageSchema = z.object({
  /** The name of its file among the session's attachments. */
  name: z.string().regex(/^[\w-]+\.\w+$/),
  mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
  width: z.number(),
  height: z.number(),
});
export type Image = z.infer<typeof imageSchema>;

/** Tokens. `input` counts the whole prompt, the cached part included. */
export const usageSchema = z.object({ input: z.number(), output: z.number(), cached: z.number() });
export type Usage = z.infer<typeof usageSchema>;

export const replySchema = z.object({
  text: z.string(),
  reasoning: z.string(),
  calls: z.array(toolCallSchema),
  /**
   * `done`: the model finished. `length`: the output limit cut it off. `unconfirmed`: the stream ended without saying.
   * `aborted`: an interrupt or a failure stopped it; this is the text that had arrived.
   */
  stop: z.enum(["done", "length", "unconfirmed", "aborted"]),
  usage: usageSchema.optional(),
  /** The provider's own blocks, verbatim, such as signed thinking. They go back only to the `origin` that made them. */
  native: z.object({ origin: z.string(), blocks: z.array(z.unknown()) }).optional(),
  /** What the service would not take before it gave this reply: all earlier reasoning, or images. Neither goes to it again. */
  refused: z.object({ origin: z.string(), reasoning: z.boolean(), images: z.array(z.string()) }).optional(),
});
export type Reply = z.infer<typeof replySchema>;

export type Refused = NonNullable<Reply["refused"]>;

/** The conversation in no provider's format. Each call of a reply is followed at once by its one result. */
export type Message =
  | { role: "user"; text: string; images?: Image[] }
  | { role: "assistant"; reply: Reply }
  | { role: "tool"; callId: string; text: string; failed: boolean; images?: Image[] };
