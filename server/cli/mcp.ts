import type { Command } from "commander";
import { filled } from "./values.ts";

const actions = (): Promise<typeof import("./mcp-actions.ts")> => import("./mcp-actions.ts");

export function addMcpCommands(program: Command): void {
  const mcp = program.command("mcp").description("test an MCP server, or sign in to one");
  for (const [name, description] of [
    ["test", "connect, and show what it has"],
    ["login", "sign in with OAuth"],
    ["logout", "forget its sign-in"],
  ] as const) {
    mcp
      .command(name)
      .description(description)
      .argument("<server>", "its name in an agent's profile, or its address")
      .option("-a, --agent <name>", "the agent that has it (default: the first that does)", filled)
      .action(async (server: string, { agent }) => (await actions())[name](server, agent));
  }
}
