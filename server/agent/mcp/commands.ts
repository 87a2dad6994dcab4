import { toProblem } from "../../base/problem.ts";
import type { Handlers, Host } from "../host.ts";
import type { Hub } from "./hub.ts";
import type { McpCommand, McpEvent } from "./protocol.ts";

/** A server may take long to answer, and other commands must not wait for it. */
function later({ session, emit }: Host, work: (hub: Hub) => Promise<McpEvent>): void {
  session.mcp.hub.then(work).then(emit, (error) => emit({ type: "warning", problem: toProblem(error) }));
}

export const mcpHandlers: Handlers<McpCommand> = {
  start_mcp: (_, { session }) => session.mcp.start(),
  describe_mcp: ({ requestId }, host) =>
    later(host, async (hub) => ({ type: "mcp_servers", requestId, servers: await hub.describe() })),
  test_mcp: ({ requestId, server }, host) =>
    later(host, async ({ desk }) => ({ type: "mcp_tested", requestId, ...(await desk.test(server)) })),
  begin_mcp_sign_in: ({ requestId, server }, host) =>
    later(host, async ({ desk }) => ({ type: "mcp_sign_in", requestId, ...(await desk.beginSignIn(server)) })),
  await_mcp_sign_in: ({ requestId, pasted }, host) =>
    later(host, async ({ desk }) => ({ type: "mcp_sign_in", requestId, ...(await desk.awaitSignIn(pasted)) })),
  end_mcp_sign_in: ({ requestId, server }, host) =>
    later(host, async ({ desk }) => ({ type: "mcp_sign_in", requestId, ...(await desk.endSignIn(server)) })),
};
