import { editFile } from "./edit-file.ts";
import { glob } from "./glob.ts";
import { grep } from "./grep.ts";
import { PathPolicy } from "./policy/paths.ts";
import { readFile } from "./read-file.ts";
import { createRunner } from "./runner.ts";
import { ProcessGroups } from "./shell/process-groups.ts";
import { shellTool } from "./shell.ts";
import type { Tool } from "./tool.ts";
import type { Toolbox, ToolboxOptions } from "./toolbox.ts";
import { writeFile } from "./write-file.ts";

/** The built-in tools that the agent's profile names, and then the extra ones. */
export function createToolbox(options: ToolboxOptions): Toolbox {
  const all: Tool[] = [readFile, writeFile, editFile, grep, glob, shellTool(options.env)];
  const kinds: string[] = options.agent.tools.builtins;
  const workspace = { ...options, policy: new PathPolicy(options), seen: new Map(), processes: new ProcessGroups() };
  return createRunner([...all.filter(({ kind }) => kinds.includes(kind)), ...options.extraTools], workspace);
}
