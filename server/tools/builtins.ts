import type { Problem } from "../base/problem.ts";
import { askUser } from "./ask-user.ts";
import { Cap } from "./cap.ts";
import { convertDocument } from "./convert-document.ts";
import { editFile } from "./edit-file.ts";
import { glob } from "./glob.ts";
import { grep } from "./grep.ts";
import { PathPolicy } from "./policy/paths.ts";
import { readFile } from "./read-file.ts";
import { createRunner } from "./runner.ts";
import { offeredShells } from "./shell/choose.ts";
import { shellTool } from "./shell.ts";
import { sleep } from "./sleep.ts";
import type { AgentState } from "./state.ts";
import { todoWrite } from "./todo-write.ts";
import type { Tool } from "./tool.ts";
import type { Toolbox, ToolboxOptions } from "./toolbox.ts";
import { viewImage } from "./view-image.ts";
import { webTools } from "./web/offer.ts";
import { writeFile } from "./write-file.ts";

/** The built-in tools that the agent's profile names, and then the extra ones. */
export function createToolbox(options: ToolboxOptions, state: AgentState): Toolbox {
  const { agent, env, settings, vision } = options;
  const reading = [readFile, ...(vision ? [viewImage] : []), convertDocument, grep, glob];
  const shells = offeredShells(env).map((shell) => shellTool(shell, env));
  const all: Tool[] = [...reading, writeFile, editFile, ...shells, todoWrite, askUser, sleep];
  const kinds: string[] = agent.tools.builtins;
  const workspace = {
    ...options,
    ...state,
    policy: new PathPolicy(options),
    cap: new Cap(settings, options.contextShare),
  };
  // A session's first toolbox is made just before it is shown, which clears the screen.
  const warn = (problem: Problem): void => queueMicrotask(() => state.session.emit({ type: "warning", problem }));
  const tools = [...all.filter(({ kind }) => kinds.includes(kind)), ...webTools(options, warn), ...options.extraTools];
  return createRunner(withoutClashes(tools, warn), workspace);
}

/** A service refuses every request that has two tools with one name. */
function withoutClashes(tools: Tool[], warn: (problem: Problem) => void): Tool[] {
  const named = new Map<string, Tool>();
  for (const tool of tools) {
    const first = named.get(tool.name);
    const message = `Both ${first?.kind} and ${tool.kind} have a tool named ${tool.name}. The second is left out: rename one.`;
    if (first) warn({ code: "tool_clash", message });
    else named.set(tool.name, tool);
  }
  return [...named.values()];
}
