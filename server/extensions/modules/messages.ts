import * as z from "zod";
import type { JsonObject, ToolCall, ToolResult } from "./api.d.ts";

/** What icode can ask of an extension's process. */
export type Request =
  | { type: "load"; id: string; path: string; entry: string; cwd: string; home: string }
  | ({ session_id: string; agent_name: string } & Work);

export type Work =
  | { type: "tool"; name: string; input: JsonObject }
  | { type: "context"; name: string; prompt: string }
  | { type: "before"; call: ToolCall }
  | { type: "after"; call: ToolCall; result: ToolResult };

/** An order without a request aborts the one that had its ticket. */
export interface Order {
  ticket: number;
  request?: Request;
}

/** Each order is answered. `told`: the failure is a `ToolError`. */
export const replySchema = z.object({
  ticket: z.number(),
  value: z.unknown().optional(),
  failure: z.string().optional(),
  told: z.boolean().optional(),
});
export type Reply = z.infer<typeof replySchema>;

/** The answer to `load`. */
export const manifestSchema = z.object({
  tools: z.array(
    z.object({
      name: z.string("a tool needs a name").regex(/^[\w-]{1,64}$/, "a tool's name is 1 to 64 letters, digits, _ and -"),
      description: z.string("a tool needs a description"),
      inputSchema: z
        .looseObject({ type: z.literal("object", 'inputSchema must have type: "object"') })
        .default({ type: "object", properties: {} }),
      requiresApproval: z.boolean("requiresApproval is true or false").default(true),
      timeoutSeconds: z.number().positive().max(86_400, "timeoutSeconds is at most a day").default(300),
    }),
  ),
  contexts: z.array(z.string("a context needs a name")),
  before: z.boolean(),
  after: z.boolean(),
});
export type Manifest = z.infer<typeof manifestSchema>;
