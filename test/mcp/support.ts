import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { repository, type Sandbox } from "../support/sandbox.ts";

export const everything = join(repository, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");

/** The settings of a puppet.mjs. It notes what it hears in ~/notes. */
export function puppet(name: string, mode: string, tools: string[], more: Record<string, unknown> = {}) {
  const args = [join(import.meta.dirname, "puppet.mjs"), mode, ...tools];
  const env = { NOTES: "{{HOME}}/notes", ...Object(more.env) };
  return { name, transport: "stdio", command: process.execPath, args, ...more, env };
}

export function notes(box: Sandbox): string[] {
  return existsSync(box.path("~/notes")) ? readFileSync(box.path("~/notes"), "utf8").trim().split("\n") : [];
}

export const pids = (box: Sandbox): number[] =>
  notes(box).flatMap((line) => Number(/^pid (\d+)/.exec(line)?.[1]) || []);

/** The file of an agent with these servers. */
export function agentWith(mcp: object[], { name = "Code", tools = {}, ...more }: Record<string, unknown> = {}) {
  const profile = { name, description: "Tries servers", instructions: "Help.", ...more };
  return {
    [`~/.icode/agents/${name}.yaml`]: stringify(
      { ...profile, tools: { builtins: ["filesystem.read", "shell"], mcp, ...Object(tools) } },
      { aliasDuplicateObjects: false },
    ),
  };
}

/** The code blocks of a page of the manual that are in this language. */
export function examples(page: string, language: string): string[] {
  const text = readFileSync(join(repository, "docs", page), "utf8");
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map(([, code]) => code);
}
