import * as z from "zod";
import { flag, type Kind, oneOf, whole } from "./setting-kinds.ts";
import { searchProviders } from "./setting-table.ts";

export const builtinKinds = [
  "filesystem.read",
  "filesystem.write",
  "search",
  "shell",
  "ask_user",
  "doc_converter",
  "todo",
  "sleep",
  "web_search",
  "web_fetch",
] as const;

/** Values are read as in the settings file. */
function as<Value>({ parse, expected }: Kind<Value>): z.ZodType<Value> {
  return z.unknown().transform((typed, context) => {
    const value = parse(String(typed).trim());
    if (value === undefined) context.issues.push({ code: "custom", input: typed, message: `must be ${expected}` });
    return value ?? z.NEVER;
  });
}

const line = z.string("must be text").trim();
const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item, "must be a list"));
const group = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> =>
  z.strictObject(shape, "must hold lines of the form `key: value`");

const level = as(oneOf("require", "auto", "skip"));
const preset = as(oneOf("read_only", "unrestricted"));
const web = { mode: as(oneOf("on", "off")).optional(), timeout_seconds: as(whole(1, 86_400)).optional() };

const shellFilter = z.preprocess(
  (value) => (typeof value === "string" ? { preset: value } : value),
  group({
    preset: preset.optional(),
    mode: as(oneOf("whitelist", "blacklist")).default("whitelist"),
    commands: list(line).optional(),
    allow_redirections: as(flag).default(true),
    allow_subshells: as(flag).default(true),
  }),
);

/** An agent's file. An unknown key is a fault, since a misspelt restriction would otherwise restrict nothing. */
export const agentSchema = group({
  version: z.literal("1", "is of a newer format. Upgrade icode").optional(),
  name: z
    .string("is missing")
    .trim()
    .regex(/^[a-z\d][\w-]{0,63}$/i, "must start with a letter or digit, and hold only those, - and _"),
  display_name: line.optional(),
  description: line.default(""),
  sub_agent_only: as(flag).default(false),
  instructions: list(z.string("must be text"))
    .transform((lines) => lines.join("\n").trim())
    .default(""),
  model: group({ profile_id: line.optional() }).prefault({}),
  tools: group({
    builtins: list(as(oneOf(...builtinKinds))).default([]),
    shell_filter: shellFilter.optional(),
    web_search: group({
      ...web,
      num_results: as(whole(1, 20)).optional(),
      provider: group({
        type: as(oneOf(...searchProviders)),
        endpoint: line.optional(),
        api_key: line.optional(),
      }).optional(),
    }).optional(),
    web_fetch: group(web).optional(),
  }).prefault({}),
  approval: group({ default: level.default("auto"), overrides: z.record(z.string(), level).default({}) }).prefault({}),
  memory: group({ files: list(line).default([]), folders: list(line).default([]) }).prefault({}),
  compaction: group({
    last_words_template: line.default(""),
    last_words_max_output_tokens: as(whole(100)).default(20_000),
  }).prefault({}),
  sub_agents: group({
    max_total_concurrency: as(whole(1, 32)).default(3),
    agents: list(
      group({
        profile: z.string("is missing").trim(),
        tool_name: line
          .regex(/^[a-z_]\w{0,63}$/i, "must start with a letter or _, and hold only those and digits")
          .optional(),
        tool_description: line.optional(),
        max_concurrency: as(whole(1, 32)).default(3),
      }),
    ).default([]),
  }).prefault({}),
}).transform((agent) => ({ ...agent, display_name: agent.display_name || agent.name }));

/** Keys in `approval.overrides` are in snake_case, like every key. `path` is unset for a built-in agent. */
export type AgentProfile = z.output<typeof agentSchema> & { path?: string };
export type ShellFilter = z.output<typeof shellFilter>;
