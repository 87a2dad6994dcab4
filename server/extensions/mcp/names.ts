import { digest } from "../../base/digest.ts";
import type { McpServer } from "../../config/mcp-schema.ts";

export const MAX_NAME_CHARS = 64;
const MAX_PREFIX_CHARS = MAX_NAME_CHARS - "_list_mcp_tools".length;
const HASH_CHARS = 8;

/** What the model calls one of a server's tools. */
export function toolName(own: string, prefix: string | undefined): string {
  const name = own.replace(/[^\w-]/gu, "-");
  return prefix ? [prefix, name.replace(/^[_-]+/, "")].filter(Boolean).join("_") : name;
}

/** The names of the three tools that load a server's others on demand. */
export function controlNames(server: Pick<McpServer, "name" | "tool_name_prefix">): [string, string, string] {
  const prefix = server.tool_name_prefix || encoded(server.name);
  return [`${prefix}_list_mcp_tools`, `${prefix}_load_tool`, `${prefix}_unload_tool`];
}

function encoded(name: string): string {
  const prefix = `mcp_${name.replace(/[^A-Za-z\d]/gu, (sign) => `-${sign.codePointAt(0)?.toString(16)}-`)}`;
  if (prefix.length <= MAX_PREFIX_CHARS) return prefix;
  const hash = digest(name).slice(0, HASH_CHARS);
  return `${prefix.slice(0, MAX_PREFIX_CHARS - HASH_CHARS - 1)}_${hash}`;
}
