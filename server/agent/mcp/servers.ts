import { sameName } from "../../config/config-file.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import type { Surroundings } from "../../extensions/mcp/settings.ts";
import type { Scope } from "../scope.ts";

/** An agent's servers, switched on or not. Its profile wins a name from the front end. */
export function serversOf({ kit, options, parentCallId }: Scope): McpServer[] {
  const own = kit.agent.tools.mcp;
  const lent = parentCallId ? [] : (options.mcpServers ?? []);
  return [...own, ...lent.filter(({ name }) => !own.some((server) => sameName(server.name, name)))];
}

export function surroundingsOf({ kit: { cwd }, options: { env, secrets } }: Scope): Surroundings {
  return { cwd, env, secrets };
}
