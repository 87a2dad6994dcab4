import type { Env } from "../base/home.ts";
import { isRecord, parseJson } from "../base/json.ts";
import { IcodeError } from "../base/problem.ts";
import { ConfigFault, locate, readConfigText } from "./config-file.ts";

const VARIABLE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** The servers of a `.mcp.json`, as an agent's file would have them, and the names of those that cannot be taken. */
export function importServers(path: string, env: Env): { servers: { name: string }[]; unfit: string[] } {
  const converted = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(converted);
    if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, converted(each)]));
    if (value === undefined || value === null) return undefined;
    return String(value).replace(VARIABLE, (_, name: string, fallback?: string) =>
      fallback === undefined || env[name] ? `{{${name}}}` : fallback,
    );
  };
  const [servers, unfit]: [{ name: string }[], string[]] = [[], []];
  for (const [name, server] of Object.entries(listIn(path))) {
    const { type, command, args, env: variables, cwd, url, headers, disabled } = Object(converted(server));
    const shared = { name, ...(disabled === "true" && { enabled: false }) };
    if (command) servers.push({ ...shared, ...{ transport: "stdio", command, args, env: variables, cwd } });
    else if (url && !/^(sse|ws)$/.test(type)) servers.push({ ...shared, ...{ transport: "http", url, headers } });
    else unfit.push(name);
  }
  return { servers, unfit };
}

function listIn(path: string): Record<string, unknown> {
  try {
    const file = parseJson(readConfigText(path));
    if (file === undefined) throw new ConfigFault("this is not valid JSON. Remove any comments and trailing commas");
    const { mcpServers, servers } = Object(file);
    if (!isRecord(mcpServers ?? servers)) throw new ConfigFault('it has no "mcpServers" object');
    return mcpServers ?? servers;
  } catch (error) {
    throw error instanceof ConfigFault ? new IcodeError("bad_mcp_file", locate(path, error)) : error;
  }
}
