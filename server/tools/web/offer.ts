import type { Problem } from "../../base/problem.ts";
import type { Tool } from "../tool.ts";
import type { ToolboxOptions } from "../toolbox.ts";
import { webFetch } from "../web-fetch.ts";
import { webSearch } from "../web-search.ts";
import { searchSetup } from "./search-setup.ts";

/** The web tools that the agent names, that are switched on, and that can work. */
export function webTools(options: ToolboxOptions, warn: (problem: Problem) => void): Tool[] {
  const { agent, settings } = options;
  const isOn = (kind: "web_search" | "web_fetch"): boolean =>
    agent.tools.builtins.includes(kind) && (agent.tools[kind]?.mode ?? settings[`tools.${kind}.mode`]) === "on";
  const fetching = isOn("web_fetch") ? [webFetch] : [];
  if (!isOn("web_search")) return fetching;
  const setup = searchSetup(options);
  if (typeof setup !== "string") return [webSearch(setup), ...fetching];
  warn({ code: "web_search_unset", message: `${agent.display_name} starts without web_search. ${setup}` });
  return fetching;
}
