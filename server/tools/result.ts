import * as z from "zod";
import { builtinKinds } from "../config/tool-kinds.ts";
import { imageSchema, usageSchema } from "../models/conversation.ts";

export const toolKinds = [...builtinKinds, "sub_agent", "context", "skill", "mcp", "unknown"] as const;
const toolKindSchema = z.lazy(() => z.union([z.enum(toolKinds), z.templateLiteral(["extension.", z.string()])]));
export type ToolKind = z.infer<typeof toolKindSchema>;

/** How a call is named on a card or a progress line. `target` is the path, pattern or command. */
export const callLabelSchema = z.object({ kind: toolKindSchema, target: z.string() });
export type CallLabel = z.infer<typeof callLabelSchema>;

const diffViewSchema = z.lazy(() =>
  z.object({
    kind: z.literal("diff"),
    path: z.string(),
    created: z.boolean(),
    added: z.number(),
    removed: z.number(),
    /** Each line starts with a space, `+` or `-`, and has no line ending. */
    hunks: z.array(z.object({ oldStart: z.number(), newStart: z.number(), lines: z.array(z.string()) })),
    /** Diff lines left out of `hunks` because there were too many. */
    omitted: z.number(),
  }),
);
export type DiffView = z.infer<typeof diffViewSchema>;

export const todoSchema = z.strictObject({
  content: z.string().trim().min(1),
  status: z.enum(["pending", "in_progress", "completed"]).default("pending"),
  active_form: z.string().optional().describe("As in: Running the tests"),
});
export type Todo = z.infer<typeof todoSchema>;

/** What a person is shown of a result. A result without one is shown as its text. */
export const toolViewSchema = z.lazy(() =>
  z.discriminatedUnion("kind", [
    /** A few words, such as "120 lines". The result's text is the full story. */
    z.object({ kind: z.literal("summary"), summary: z.string() }),
    diffViewSchema,
    /** The output is the result's text, less its closing `[exit_code: N]` line. One that is still running has no code. */
    z.object({ kind: z.literal("command"), exitCode: z.number().optional(), backgroundPid: z.number().optional() }),
    z.object({ kind: z.literal("todos"), todos: z.array(todoSchema) }),
    /** What the user said to each question. */
    z.object({ kind: z.literal("answers"), answers: z.array(z.object({ question: z.string(), answer: z.string() })) }),
    z.object({ kind: z.literal("links"), links: z.array(z.object({ title: z.string(), url: z.string() })) }),
    /** A sub-agent's work. `steps` is the end of its live output, and `log` the id of its own log. */
    z.object({ kind: z.literal("agent"), steps: z.string(), calls: z.number(), usage: usageSchema, log: z.string() }),
  ]),
);
export type ToolView = z.infer<typeof toolViewSchema>;

export const toolResultSchema = z.lazy(() =>
  z.object({
    status: z.enum(["ok", "failed", "declined", "interrupted"]),
    /** What the model reads: capped, well-formed and with secrets masked. */
    text: z.string(),
    view: toolViewSchema.optional(),
    images: z.array(imageSchema).optional(),
    /** The command that ran, if the user changed the model's. */
    edited: z.string().optional(),
    /** The file that the model now knows, and its stamp, so that a later process can tell whether it has changed. */
    seen: z.tuple([z.string(), z.string()]).optional(),
  }),
);
export type ToolResult = z.infer<typeof toolResultSchema>;
