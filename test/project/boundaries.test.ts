import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/sandbox.ts";

const core = ["server/agent", "server/models", "server/tools", "server/sessions", "server/config", "server/extensions"];
const everywhere = ["shared", "server/base", "package.json"];
/** What each folder may import besides itself. `types` allows only what the compiler erases. */
const layers = {
  shared: { code: [] },
  web: { code: ["shared"] },
  "server/base": { code: ["shared"] },
  "server/build": { code: ["server/config"] },
  "server/config": { code: everywhere },
  "server/models": { code: [...everywhere, "server/config"] },
  "server/tools": {
    code: [...everywhere, "server/config", "server/models/conversation.ts", "server/models/proxy.ts"],
    types: ["server/models"],
  },
  "server/sessions": {
    code: [...everywhere, "server/models/conversation.ts", "server/tools/result.ts"],
    types: ["server/config"],
  },
  "server/agent": { code: [...everywhere, ...core] },
  "server/workflows": { code: [...everywhere, ...core, "server/run"] },
  "server/acp": {
    code: [...everywhere, "server/agent", "server/run", "server/tools/files/formats.ts", "server/config/mcp-schema.ts"],
    types: core,
  },
  "server/extensions": { code: [...everywhere, "server/config", "server/models", "server/tools"] },
  "server/channel": { code: everywhere },
  "server/run": { code: [...everywhere, "server/agent"], types: core },
  "server/tui": {
    code: [
      ...everywhere,
      "server/agent",
      "server/config",
      "server/channel",
      "server/workflows/engine.ts",
      "server/workflows/story.ts",
      "server/workflows/graph/graph.ts",
    ],
    types: [...core, "server/workflows"],
  },
  "server/serve": {
    code: [...everywhere, "server/config/serve-token.ts", "server/config/settings.ts", "server/channel"],
  },
  "server/attach": { code: [...everywhere, "server/serve"] },
  "server/cli": {
    code: [
      ...everywhere,
      ...core,
      "server/run",
      "server/tui",
      "server/serve",
      "server/attach",
      "server/acp",
      "server/workflows",
    ],
  },
};

const within = (path: string, folders: string[]) => folders.some((folder) => `${path}/`.startsWith(`${folder}/`));
const sources = ["server", "shared", "web"]
  .flatMap((top) => readdirSync(join(repository, top), { recursive: true }).map((name) => `${top}/${name}`))
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ path, text: readFileSync(join(repository, path), "utf8") }));

function crossings(path: string, text: string) {
  const layer = Object.keys(layers).find((folder) => within(path, [folder]));
  if (!layer) return [`${path} is in no layer`];
  const { code, types = [] } = layers[layer];
  const imports = text.matchAll(/^(?:import|export) (type )?(?:[^;"]*?from )?"([^"]+)"|import\("([^"]+)"\)/gm);
  return [...imports].flatMap(([, typeOnly, fixed, lazy]) => {
    const name = fixed ?? lazy;
    const allowed = name.startsWith(".")
      ? within(posix.join(path, "..", name), [layer, ...code, ...(typeOnly ? types : [])])
      : !(within(path, ["shared", "web"]) && name.startsWith("node:")) &&
        !(within(path, core) && /pi-tui|xterm|fastify|^ws$|node-pty|node:tty/.test(name));
    return allowed ? [] : [`${path} imports ${name}`];
  });
}

test("imports point inward", () => {
  expect(sources.flatMap(({ path, text }) => crossings(path, text))).toEqual([]);
});

test("the check sees each way of crossing", () => {
  expect(crossings("server/agent/a.ts", 'import {\n  a,\n} from "../tui/main.ts";')).toHaveLength(1);
  expect(crossings("server/serve/a.ts", 'await import("../models/connect.ts");')).toHaveLength(1);
  expect(crossings("web/a.ts", 'import type { A } from "../server/base/home.ts";')).toHaveLength(1);
  expect(crossings("shared/a.ts", 'import "node:fs";')).toHaveLength(1);
});

test("the core never prints", () => {
  const printing = sources.filter(
    ({ path, text }) => within(path, core) && /process\.std(out|err|in)|console\./.test(text),
  );
  expect(printing.map(({ path }) => path)).toEqual([]);
});
