import type { EnvVariable, McpServer as Offered } from "@agentclientprotocol/sdk";
import type { Problem } from "../base/problem.ts";
import { type McpServer, mcpServerSchema } from "../config/mcp-schema.ts";

const recordOf = (pairs: EnvVariable[]): Record<string, string> =>
  Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

/** The editor's MCP servers as icode's own. One that cannot be used costs a warning, and not the session. */
export function adoptServers(offered: Offered[] = []): { servers: McpServer[]; warnings: Problem[] } {
  const servers: McpServer[] = [];
  const warnings: Problem[] = [];
  for (const server of offered) {
    const keys =
      "url" in server
        ? { transport: server.type, url: server.url, headers: recordOf(server.headers) }
        : { transport: "stdio", command: server.command, args: server.args, env: recordOf(server.env) };
    const { data, error } = mcpServerSchema.safeParse({ name: server.name, ...keys });
    if (data) servers.push({ ...data, isLiteral: true });
    else {
      const fault = `its ${error.issues[0]?.path.join(".")} ${error.issues[0]?.message}`;
      const message = `The editor's MCP server "${server.name}" is left out: ${fault}. Change it in the editor.`;
      warnings.push({ code: "bad_mcp_server", message });
    }
  }
  return { servers, warnings };
}
