import type { CallToolResult, GetPromptResult } from "@modelcontextprotocol/client";
import * as z from "zod";
import { printableLine } from "../../base/printable.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { cutLine } from "../../tools/cap.ts";
import { defineTool, type Outcome, type Plan, type Tool } from "../../tools/tool.ts";
import type { Item } from "./menu.ts";
import type { Server } from "./server.ts";
import { titleOf } from "./settings.ts";

const anyObject = z.record(z.string(), z.unknown());

/** The arguments on one line, for a card. */
function labelOf(input: Record<string, unknown>): string {
  const shown = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  const fields = Object.entries(input);
  return fields.map(([key, value]) => (fields.length > 1 ? `${key}: ${shown(value)}` : shown(value))).join(", ");
}

/** The server checks the arguments against its own schema. */
export function serverTool(item: Item, settings: McpServer, server: Server): Tool {
  const { name, own, isPrompt, description, parameters } = item;
  return defineTool({
    ...{ name, kind: "mcp", description, parameters },
    input: anyObject,
    labelledBy: labelOf,
    plan: (input, workspace): Plan => ({
      findings: [{ kind: "external", text: `This goes to the ${titleOf(settings)}.` }],
      subject: () => ({ kind: "call", summary: workspace.secrets.mask(`${name} ${JSON.stringify(input, null, 2)}`) }),
      basis: undefined,
      writes: settings.transport === "stdio" && !item.onlyReads ? "anything" : undefined,
      async run({ signal, onOutput }): Promise<Outcome> {
        const show = (text: string): void => onOutput(`${printableLine(cutLine(workspace.secrets.mask(text), 200))}\n`);
        const options = { signal, onOutput: show };
        const answer = await server.use<CallToolResult | GetPromptResult>(
          (link) => (isPrompt ? link.getPrompt(own, input, options) : link.callTool(own, input, options)),
          signal,
        );
        return (await import("./result.ts")).toOutcome(answer, isPrompt, workspace, signal);
      },
    }),
  });
}
