// The settings and the slash commands are held to their tables in config/settings.test.ts and tui/commands.test.ts.
import { expect, test } from "vitest";
import { acpSchema } from "../../server/config/acp-schema.ts";
import { agentSchema } from "../../server/config/agent-schema.ts";
import { builtinAgents } from "../../server/config/builtin-agents.ts";
import { mcpServerSchema } from "../../server/config/mcp-schema.ts";
import { presets } from "../../server/config/presets.ts";
import { profileKeys, profileSchema } from "../../server/config/profile-schema.ts";
import { providers } from "../../server/config/providers.ts";
import { type Shape, shapeOf } from "../../server/config/shape.ts";
import { skillsSchema } from "../../server/config/skills-schema.ts";
import { hooksSchema } from "../../server/extensions/hooks/schema.ts";
import { refusal } from "../../server/serve/refusals.ts";
import { entrySchema } from "../../server/sessions/entries.ts";
import { AUTO, builtIn } from "../../server/tui/themes/built-in.ts";
import { FIELDS, VARIABLES } from "../../server/tui/themes/source.ts";
import { runEventSchema } from "../../server/workflows/events.ts";
import { HEARTBEAT_MS } from "../../shared/protocol.ts";
import { workshop } from "../tools/workshop.ts";
import { column, page, source, table } from "./pages.ts";

const same = (listed: string[], real: readonly string[]) => expect(listed.toSorted()).toEqual(real.toSorted());
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, part]) => part);

/** The dotted path of each value. */
function pathsOf(shape: Shape): string[] {
  const inner = shape.item ?? shape.value ?? shape;
  if (inner.type !== "group") return [];
  return Object.entries(inner.fields).flatMap(([key, field]) => {
    const below = pathsOf(field);
    return below.length ? below.map((path) => `${key}.${path}`) : key;
  });
}

/** Each listed key exists, and each key is listed or lies under one that is. */
function covers(listed: string[], shape: Shape) {
  const paths = pathsOf(shape);
  const holds = (key: string, path: string) => `${path}.`.startsWith(`${key}.`);
  expect(listed.filter((key) => !paths.some((path) => holds(key, path)))).toEqual([]);
  expect(paths.filter((path) => !listed.some((key) => holds(key, path)))).toEqual([]);
}

/** The page has each key's own name in some span of code. */
function names(name: string, shape: Shape) {
  const words = new Set(found(page(name), /`([^`\n]+)`/g).flatMap((code) => code.split(/\W+/)));
  expect(pathsOf(shape).filter((path) => !words.has(path.split(".").at(-1)))).toEqual([]);
}

test("model profiles, providers and presets", () => {
  same(column("models", "Key"), profileKeys);
  const defaults = profileSchema.parse({ name: "x" });
  for (const [keys, given] of table("models", "Key")) {
    for (const [at, key] of keys.entries()) {
      if (key !== "name" && /string|number|boolean/.test(typeof defaults[key]))
        expect(given[at], key).toBe(`${defaults[key]}`);
    }
  }
  expect(table("models", "`provider`").map((row) => row.flat())).toEqual(
    Object.entries(providers).map(([id, each]) => [id, each.baseUrl, each.keyVariable, each.defaultModel]),
  );
  expect(table("models", "`preset`").map((row) => row.flat())).toEqual(
    Object.entries(presets).map(([id, each]) => [id, each.baseUrl, each.keyVariable].filter(Boolean)),
  );
  const codes = source("server/base/problem-codes.ts");
  expect(column("models", "Code").filter((code) => !new RegExp(`\\b${code}\\b`).test(codes))).toEqual([]);
});

test("agents, with their filters, MCP servers, skills and external programs", () => {
  const agent = shapeOf(agentSchema);
  const { builtins, shell_filter } = agent.fields.tools.fields;
  same(
    column("agents", "Agent"),
    builtinAgents.map(({ name }) => name),
  );
  covers(column("agents", "Key"), agent);
  same(table("agents", "Key").find(([[key]]) => key === "tools.builtins")[2], builtins.item.choices);
  names("agents", agent.fields.sub_agents);
  const filters = page("approval").split("## Shell filter")[1].split("\n## ")[0];
  same(found(filters, /^\| `(\w+)`/gm), pathsOf(shell_filter));
  covers(column("external-agents", "Key under `acp`"), shapeOf(acpSchema));
  const mcp = shapeOf(mcpServerSchema);
  covers(column("mcp", "Key"), mcp);
  covers(
    column("mcp", "Under `oauth`").map((code) => code.split(":")[0]),
    mcp.fields.oauth,
  );
  names("skills", shapeOf(skillsSchema));
});

test("hooks", () => {
  const file = shapeOf(hooksSchema);
  const hook = file.fields.hooks.item;
  const ofRun = ["path", "argv", "shell", "args"].map((key) => `run.${key}`);
  covers([...column("hooks", "Key"), ...ofRun], hook);
  names("hooks", { ...file, fields: { settings: file.fields.settings, hook } });
  same(column("hooks", "Event"), hook.fields.event.choices);
});

test("themes", () => {
  same(column("themes", "Theme"), [AUTO, ...Object.keys(builtIn)]);
  same(column("themes", "Field"), [...FIELDS, "dark", "ansi", "version"]);
  same(column("themes", "Variable"), Object.keys(VARIABLES));
});

test("tools, their parameters and the defaults of those", async () => {
  await using shop = await workshop();
  const rows = [...page("tools").matchAll(/^\|[^|\n]*\| `(\w+)`[^|\n]*\|(.*)\|$/gm)];
  const listed = rows.map(([, tool, parameters]) => [
    tool,
    ...found(parameters, /(`\w+`(?:\\\*|=`?[\w.]+)?)/g).map((written) => written.replace(/[`\\]/g, "")),
  ]);
  const written = ({ properties = {}, required = [] }): string[] =>
    Object.entries(properties).flatMap(([key, each]) => [
      key + (required.includes(key) ? "*" : `${each.default ?? ""}` === "" ? "" : `=${each.default}`),
    ]);
  const real = shop.tools.specs.map(({ name, parameters }) => {
    const inner = Object.values(parameters.properties).flatMap(({ items = {} }) => written(items));
    return [name, ...written(parameters), ...inner];
  });
  expect(listed.sort()).toEqual(real.sort());
});

test("the wire protocol", () => {
  const declared = source("shared/protocol.ts").replace(/\/\*.*?\*\//gs, "");
  const union = (name: string) => declared.split(`export type ${name} =`)[1].split("\nexport ")[0];
  same(column("protocol", "From the viewer"), found(union("ViewerMessage"), /type: "(\w+)"/g));
  same(column("protocol", "From the server"), found(union("ServerMessage"), /type: "(\w+)"/g));
  const reasons = found(/interface Refusal \{(.*?);/s.exec(declared)[1], /"(\w+)"/g);
  same(column("protocol", "Reason"), reasons);
  const retried = found(page("protocol"), /^\| `(\w+)` +\| yes /gm);
  same(
    retried,
    reasons.filter((reason) => refusal(reason).retry),
  );
  const routes = column("protocol", "Request").map((code) => code.replace("ID", ":id"));
  for (const route of found(source("shared/api.ts"), /^ {2}"(\w+ api\/.*?)"/gm)) expect(routes).toContain(route);
  // Proxies cut a socket that is idle for a minute.
  expect(page("protocol")).toContain(`Every ${HEARTBEAT_MS / 1000} seconds. After 30 seconds of silence`);
  expect(HEARTBEAT_MS).toBeLessThanOrEqual(30_000);
});

test("a session's entries, and a workflow's methods and outcomes", () => {
  same(
    column("sessions", "`type`"),
    entrySchema.unwrap().options.map(({ shape }) => shape.type.value),
  );
  const api = source("server/workflows/api.d.ts");
  const members = (name: string) => found(api.split(`export interface ${name} `)[1].split("\n}")[0], /^ {2}(\w+)/gm);
  const called = (heading: string) => found(column("workflow-reference", heading).join("\n"), /^(?:await )?(\w+)/gm);
  same(called("Method"), [...members("Scope"), ...members("WorkflowBuilder")]);
  same(called("Member"), members("Context"));
  const ended = runEventSchema.options.find(({ shape }) => shape.type.value === "ended");
  // Nobody is left to record the last of these.
  same(column("workflow-reference", "Outcome"), [...new Set([...ended.shape.outcome.options, "orphaned"])]);
});
