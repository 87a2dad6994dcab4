import type { Handlers } from "../host.ts";
import { answering } from "../questions.ts";
import type { McpCommand } from "./protocol.ts";

export const mcpHandlers: Handlers<McpCommand> = {
  start_mcp: (_, { session }) => session.mcp.start(),
  describe_mcp: answering(async (_, { session }) => (await session.mcp.hub).describe()),
  test_mcp: answering(async ({ server }, { session }) => (await session.mcp.hub).desk.test(server)),
  begin_mcp_sign_in: answering(async ({ server }, { session }) => (await session.mcp.hub).desk.beginSignIn(server)),
  await_mcp_sign_in: answering(async ({ pasted }, { session }) => (await session.mcp.hub).desk.awaitSignIn(pasted)),
  end_mcp_sign_in: answering(async ({ server }, { session }) => (await session.mcp.hub).desk.endSignIn(server)),
};
