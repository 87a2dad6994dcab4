import * as z from "zod";
import { defineTool, harmless } from "../../tools/tool.ts";
import type { ToolboxOptions } from "../../tools/toolbox.ts";
import type { EditorOptions } from "./protocol.ts";

/** What an agent's tools are made from, when it works for an editor. */
export function forEditor(options: ToolboxOptions, { folders, askTimeoutSeconds }: EditorOptions): ToolboxOptions {
  const { cwd, agent, settings, extraTools } = options;
  const text = [`Primary: ${cwd}`, ...folders.map((folder) => `Additional: ${folder}`)].join("\n");
  const listFolders = defineTool({
    name: "list_workspace_dirs",
    kind: "shell",
    description: "List the working directory and the other folders that are open in the user's editor.",
    input: z.strictObject({}),
    labelledBy: () => "",
    plan: () => harmless("List the editor's folders", async () => ({ text })),
  });
  return {
    ...options,
    settings: { ...settings, "tools.ask_user.timeout_seconds": askTimeoutSeconds },
    extraTools: agent.tools.builtins.includes("shell") ? [listFolders, ...extraTools] : extraTools,
  };
}
