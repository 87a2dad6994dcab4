import * as z from "zod";
import { sameName } from "./config-file.ts";
import type { Wrong } from "./phrases.ts";
import { as, group, line, list } from "./schema-parts.ts";
import { flag, oneOf, whole } from "./setting-kinds.ts";

const text = z.string("must be text" satisfies Wrong);
const isAddress = (url: string): boolean => url.startsWith("{{") || /^https?:\/\/[^\s/]/i.test(url);

export const mcpServerSchema = group({
  name: z
    .string("is missing" satisfies Wrong)
    .trim()
    .min(1, "is missing" satisfies Wrong),
  enabled: as(flag).default(true),
  description: line.default(""),
  transport: as(oneOf("stdio", "http")),
  command: line.optional(),
  args: list(text).default([]),
  env: z.record(z.string(), text, "must hold lines of the form `NAME: value`" satisfies Wrong).default({}),
  cwd: line.optional(),
  url: line.refine(isAddress, "must start with http:// or https://" satisfies Wrong).optional(),
  headers: z.record(z.string(), line, "must hold lines of the form `Name: value`" satisfies Wrong).default({}),
  verify_ssl: as(flag).default(true),
  bypass_proxy: as(flag).default(false),
  oauth: group({
    grant: as(oneOf("authorization_code", "client_credentials")).default("authorization_code"),
    client_id: line.optional(),
    client_secret: line.optional(),
    client_metadata_url: line.optional(),
    scope: line.optional(),
    callback_port: as(whole(1, 65_535)).optional(),
  }).prefault({}),
  timeout: as(whole(1, 86_400)).default(30),
  // Leaves room for `_list_mcp_tools` within 64 characters.
  tool_name_prefix: line
    .regex(/^[\w-]{0,49}$/, "must be at most 49 letters, digits, - and _" satisfies Wrong)
    .optional(),
  allowed_tools: list(line).optional(),
  use_progressive_disclosure: as(flag).default(false),
  always_load: list(line).default([]),
  load_prompts: as(flag).default(true),
  expose_instructions: as(flag).default(true),
}).superRefine((server, context) => {
  const lacks = (...path: string[]): void =>
    context.addIssue({ code: "custom", path, message: "is missing" satisfies Wrong });
  const needed = server.transport === "stdio" ? "command" : "url";
  if (!server[needed]) lacks(needed);
  if (server.oauth.grant !== "client_credentials") return;
  for (const key of ["client_id", "client_secret"] as const) if (!server.oauth[key]) lacks("oauth", key);
});

/** `isLiteral`: it comes from another program, so `{{…}}` in it is only text. */
export type McpServer = z.output<typeof mcpServerSchema> & { isLiteral?: boolean };

/** An agent's `tools.mcp`. */
export const mcpSchema = list(mcpServerSchema)
  .superRefine((servers, context) => {
    const twin = servers.findIndex(({ name }, at) => servers.slice(0, at).some((other) => sameName(other.name, name)));
    if (twin >= 0)
      context.addIssue({ code: "custom", path: [twin, "name"], message: "is taken by another server" satisfies Wrong });
  })
  .default([]);
