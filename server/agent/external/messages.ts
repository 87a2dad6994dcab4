import * as z from "zod";

// The parts of the protocol that we read. The SDK does not check responses, and an agent may be newer than it is.

const optional = <Type extends z.ZodType>(type: Type): z.ZodType<z.output<Type> | undefined> =>
  type.optional().catch(undefined);
const text = optional(z.string());

export const greetingSchema = z.object({
  protocolVersion: z.number(),
  agentInfo: optional(z.object({ name: z.string(), title: text, version: text })),
  agentCapabilities: z.unknown().optional(),
  authMethods: z.array(z.object({ id: z.string(), name: text })).catch([]),
});
export type Greeting = z.infer<typeof greetingSchema>;

const choice = z.object({ value: z.string() });
const optionSchema = z.object({
  id: z.string(),
  type: text,
  category: text,
  options: z.array(z.union([choice, z.object({ options: z.array(choice) })])).catch([]),
});
export type ConfigOption = z.infer<typeof optionSchema>;

export const optionsSchema = z.object({ configOptions: optional(z.array(optionSchema)) });

export const sessionSchema = optionsSchema.extend({
  sessionId: z.string(),
  modes: optional(z.object({ availableModes: z.array(z.object({ id: z.string() })) })),
  /** How agents offered models before there were options. */
  models: optional(z.object({ availableModels: z.array(z.object({ modelId: z.string() })) })),
});
export type Offered = z.infer<typeof sessionSchema>;

export const endSchema = z.object({ stopReason: z.string() });

const block = z.object({ text });

/** Any field but the id may be left out, and then stays as it was. */
export const callSchema = z.object({
  toolCallId: z.string(),
  title: text,
  kind: text,
  status: text,
  rawInput: z.unknown().optional(),
  locations: optional(z.array(z.object({ path: z.string() }))),
  content: optional(z.array(z.object({ content: optional(block), path: text, oldText: text, newText: text }))),
});
export type Call = z.infer<typeof callSchema>;

export const noticeSchema = z.object({
  sessionId: z.string(),
  update: z.discriminatedUnion("sessionUpdate", [
    z.object({ sessionUpdate: z.literal("agent_message_chunk"), content: block, messageId: text }),
    callSchema.extend({ sessionUpdate: z.literal(["tool_call", "tool_call_update"]) }),
  ]),
});
export type Update = z.infer<typeof noticeSchema>["update"];
