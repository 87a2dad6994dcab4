import * as z from "zod";
import { acpSchema } from "./acp-schema.ts";
import { mcpSchema } from "./mcp-schema.ts";
import type { Wrong } from "./phrases.ts";
import { as, group, line, list, prose } from "./schema-parts.ts";
import { flag, oneOf, whole } from "./setting-kinds.ts";
import { searchProviders } from "./setting-table.ts";
import { skillsSchema } from "./skills-schema.ts";
import { builtinKinds } from "./tool-kinds.ts";

const level = as(oneOf("require", "auto", "skip"));
const toolKey = (key: string): string => key.trim().toLowerCase().replaceAll("-", "_");
const overrides = z
  .record(z.string(), level)
  .refine(
    (levels) => new Set(Object.keys(levels).map(toolKey)).size === Object.keys(levels).length,
    "names a tool twice. Remove one of them" satisfies Wrong,
  )
  .transform((levels) => Object.fromEntries(Object.entries(levels).map(([key, each]) => [toolKey(key), each])));
const preset = as(oneOf("read_only", "unrestricted"));
const web = { mode: as(oneOf("on", "off")).optional(), timeout_seconds: as(whole(1, 86_400)).optional() };

const shellFilter = z.preprocess(
  (value) => (typeof value === "string" ? { preset: value } : value),
  group({
    preset: preset.optional(),
    mode: as(oneOf("whitelist", "blacklist")).default("whitelist"),
    // As one rule, `rm, git push` would match no command, and so bar none.
    commands: list(
      line.regex(/^(?!.*,\s)/, "holds several commands. Write them as [rm, git push]" satisfies Wrong),
    ).optional(),
    allow_redirections: as(flag).default(true),
    allow_subshells: as(flag).default(true),
  }),
);

/** An agent's file. An unknown key is a fault, since a misspelt restriction would otherwise restrict nothing. */
export const agentSchema = group({
  version: z.literal("1", "is of a newer format. Upgrade icode" satisfies Wrong).optional(),
  name: z
    .string("is missing" satisfies Wrong)
    .trim()
    .regex(/^[a-z\d][\w-]{0,63}$/i, "must start with a letter or digit, and hold only those, - and _" satisfies Wrong),
  display_name: line.optional(),
  description: line.default(""),
  sub_agent_only: as(flag).default(false),
  instructions: prose.default(""),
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
    mcp: mcpSchema,
  }).prefault({}),
  approval: group({ default: level.default("auto"), overrides: overrides.default({}) }).prefault({}),
  extensions: list(line.toLowerCase()).default([]),
  skills: skillsSchema,
  memory: group({ files: list(line).default([]), folders: list(line).default([]) }).prefault({}),
  compaction: group({
    last_words_template: prose.default(""),
    last_words_max_output_tokens: as(whole(100)).default(20_000),
  }).prefault({}),
  sub_agents: group({
    max_total_concurrency: as(whole(1, 32)).default(3),
    agents: list(
      group({
        profile: z.string("is missing" satisfies Wrong).trim(),
        tool_name: line
          .regex(/^[a-z_]\w{0,63}$/i, "must start with a letter or _, and hold only those and digits" satisfies Wrong)
          .optional(),
        tool_description: line.optional(),
        max_concurrency: as(whole(1, 32)).default(3),
      }),
    ).default([]),
  }).prefault({}),
  acp: acpSchema.optional(),
}).transform((agent) => ({
  ...agent,
  display_name: agent.display_name || agent.name,
  sub_agent_only: agent.sub_agent_only || agent.acp !== undefined,
}));

/** Keys in `approval.overrides` are in snake_case, like every key. `path` is unset for a built-in agent. */
export type AgentProfile = z.output<typeof agentSchema> & { path?: string };
export type ShellFilter = z.output<typeof shellFilter>;
