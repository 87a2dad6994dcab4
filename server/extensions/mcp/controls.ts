import * as z from "zod";
import { IcodeError } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import { counted, cutLine } from "../../tools/cap.ts";
import { defineTool, harmless, type Outcome, type Tool } from "../../tools/tool.ts";
import type { Item } from "./menu.ts";
import { controlNames } from "./names.ts";

const MAX_SUMMARY_CHARS = 160;
const input = z.strictObject({ name: z.string() });

export interface Shelf {
  /** The names that the model has loaded in this task. */
  loaded: Set<string>;
  /** Connects if need be. */
  open(signal: AbortSignal): Promise<{ items: Item[]; instructions: string }>;
}

/** The tools that list, load and unload a server's others. Each request carries them, so they are terse. */
export function controlTools(server: McpServer, { loaded, open }: Shelf): Tool[] {
  const [list, load, unload] = controlNames(server);
  const isFixed = ({ own }: Item): boolean => server.always_load.includes(own);

  const changing = (name: string, description: string, change: (item: Item) => string): Tool =>
    defineTool({
      ...{ name, kind: "mcp", description, input, labelledBy: "name" },
      parameters: { type: "object", properties: { name: { type: "string" } } },
      plan: ({ name: wanted }) =>
        harmless(wanted, async ({ signal }): Promise<Outcome> => {
          const { items } = await open(signal);
          const item = items.find((each) => each.name === wanted) ?? items.find(({ own }) => own === wanted);
          if (!item) throw new IcodeError("unknown_tool", `This server has no tool "${wanted}". Call ${list}.`);
          return { text: change(item) };
        }),
    });

  return [
    defineTool({
      ...{ name: list, kind: "mcp", description: `List the tools of ${server.name}, to load.` },
      input: z.object({}),
      labelledBy: () => "",
      plan: () =>
        harmless(server.name, async ({ signal }): Promise<Outcome> => {
          const { items, instructions } = await open(signal);
          const lines = items.map((item) => {
            const summary = cutLine(item.description.replace(/\s+/g, " "), MAX_SUMMARY_CHARS);
            return `- ${item.name}${isFixed(item) || loaded.has(item.name) ? " (loaded)" : ""}: ${summary}`;
          });
          const amount = counted(items.length, "tool");
          const text = [`${amount}. To use one, first give its name to ${load}.`, lines.join("\n"), instructions];
          return { text: text.filter(Boolean).join("\n\n"), view: { kind: "summary", summary: amount } };
        }),
    }),
    changing(load, "Load one.", ({ name }) => {
      loaded.add(name);
      return `${name} can be called from your next reply until this task ends.`;
    }),
    changing(unload, "Unload one.", (item) => {
      loaded.delete(item.name);
      return isFixed(item) ? `${item.name} is always loaded, and stays.` : `${item.name} is unloaded.`;
    }),
  ];
}
