import { isRecord } from "../../base/json.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { cutLine } from "../../tools/cap.ts";
import type { Catalogue } from "./link.ts";
import { toolName } from "./names.ts";

const MAX_DESCRIPTION_CHARS = 4000;

/** A server's tool or prompt, as an agent is offered it. */
export interface Item {
  name: string;
  /** The server's name for it. */
  own: string;
  isPrompt: boolean;
  /** By the server's word. */
  onlyReads: boolean;
  description: string;
  parameters: Record<string, unknown>;
}

/** What the settings let through of a catalogue. */
export function menuOf(server: McpServer, { tools, prompts }: Catalogue): Item[] {
  const named = (own: string, description = ""): Pick<Item, "name" | "own" | "description"> => ({
    ...{ own, name: toolName(own, server.tool_name_prefix) },
    description: cutLine(description.trim(), MAX_DESCRIPTION_CHARS),
  });
  // Such a tool runs only as a task, and icode asks for none.
  const callable = tools.filter(({ execution }) => execution?.taskSupport !== "required");
  const all: Item[] = [
    ...callable.map(({ name, title, description, annotations, inputSchema }) => ({
      ...named(name, description || title),
      ...{ isPrompt: false, onlyReads: annotations?.readOnlyHint === true, parameters: plainObject(inputSchema) },
    })),
    ...(server.load_prompts ? prompts : []).map(({ name, title, description, arguments: fields = [] }) => ({
      ...named(name, `Gives a prompt: ${description || title || name}`),
      ...{ isPrompt: true, onlyReads: true },
      parameters: {
        type: "object",
        properties: Object.fromEntries(fields.map(({ name, description }) => [name, { type: "string", description }])),
        required: fields.filter(({ required }) => required).map(({ name }) => name),
      },
    })),
  ];
  return all.filter(({ own }) => server.allowed_tools?.includes(own) ?? true);
}

/** Model services refuse a whole request if one schema has alternatives at its top. The server still checks them. */
function plainObject({ $schema, anyOf, oneOf, allOf, not, ...rest }: Record<string, unknown>): Record<string, unknown> {
  const parts = [anyOf, oneOf, allOf, rest].flat().filter(isRecord);
  return { ...rest, type: "object", properties: Object.assign({}, ...parts.map(({ properties }) => properties)) };
}
