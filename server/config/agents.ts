import { join } from "node:path";
import { configHome, type Env } from "../base/home.ts";
import { IcodeError, type Problem, toProblem } from "../base/problem.ts";
import type { AgentProfile } from "./agent-schema.ts";
import { builtinAgents } from "./builtin-agents.ts";
import { yamlFilesIn } from "./config-edit.ts";
import { ConfigFault, locate, sameName } from "./config-file.ts";

export type { AgentProfile };

export interface LoadedAgents {
  agents: AgentProfile[];
  /** The fault of each file that did not load, by the file's stem. */
  broken: Map<string, string>;
  warnings: Problem[];
}

export const agentsFolder = (env: Env): string => join(configHome(env), "agents");

/**
 * The built-in agents and the user's. A file takes the place of the built-in agent of its name. `pause` comes between
 * files. A form that is being saved gives none, since a key taken meanwhile would be lost.
 */
export async function loadAgents(
  env: Env,
  previous?: LoadedAgents,
  pause?: () => Promise<void> | undefined,
): Promise<LoadedAgents> {
  const own: AgentProfile[] = [];
  const broken = new Map<string, string>();
  const warnings: Problem[] = [];
  let files: ReturnType<typeof yamlFilesIn> = [];
  try {
    files = yamlFilesIn(agentsFolder(env));
  } catch (error) {
    warnings.push(toProblem(error));
  }
  for (const { path, stem } of files) {
    await pause?.();
    const { readAgentFile } = await import("./agent-file.ts");
    try {
      const agent = readAgentFile(path);
      const twin = own.find(({ name }) => sameName(name, agent.name));
      if (twin) throw new ConfigFault(`its name is taken by ${twin.path}. Give it another`);
      own.push(agent);
    } catch (error) {
      if (!(error instanceof ConfigFault)) throw error;
      const kept = previous?.agents.find((agent) => agent.path === path);
      if (kept) own.push(kept);
      else broken.set(stem, locate(path, error));
      warnings.push({
        code: "bad_agent",
        message: `${kept ? "Kept the last good version of" : "Skipped"} ${locate(path, error)}`,
      });
    }
  }
  // A broken file may have been meant to restrict the built-in agent, which therefore does not stand in for it.
  const isTaken = (name: string): boolean => [...broken.keys()].some((stem) => sameName(stem, name));
  const builtins = builtinAgents.flatMap(
    (agent) => own.find(({ name }) => sameName(name, agent.name)) ?? (isTaken(agent.name) ? [] : agent),
  );
  return { agents: [...new Set([...builtins, ...own])], broken, warnings };
}

/** By name or display name, in any letter case. */
export function findAgent({ agents, broken }: LoadedAgents, wanted: string): AgentProfile {
  const found =
    agents.find(({ name }) => sameName(name, wanted)) ?? agents.find((agent) => sameName(agent.display_name, wanted));
  if (found) return found;
  const [, fault] = [...broken].find(([stem]) => sameName(stem, wanted)) ?? [];
  if (fault)
    throw new IcodeError("bad_agent", `The agent "${wanted}" is broken. Fix it, or pick another with -a. ${fault}`);
  throw new IcodeError("agent_not_found", `There is no agent "${wanted}". Run \`icode agent list\` to see the agents.`);
}

export function findMainAgent(loaded: LoadedAgents, wanted: string): AgentProfile {
  const agent = findAgent(loaded, wanted);
  if (!agent.sub_agent_only) return agent;
  throw new IcodeError(
    "agent_not_found",
    `${agent.name} works only as a sub-agent. Run \`icode agent list\` to see the others.`,
  );
}

export function isReadOnly({ tools }: AgentProfile): boolean {
  return tools.shell_filter?.preset === "read_only" && !tools.builtins.includes("filesystem.write");
}

/** An agent as it works for a caller, whose limits must not end where it hands a task on. */
export function asSubAgent(agent: AgentProfile, caller: AgentProfile): AgentProfile {
  const { builtins, shell_filter: own } = agent.tools;
  const onlyReads = isReadOnly(caller);
  const barred = ["ask_user", "todo", ...(onlyReads ? ["filesystem.write"] : [])];
  const filter = own ?? caller.tools.shell_filter;
  return {
    ...agent,
    approval: caller.approval,
    memory: { files: [], folders: [] },
    tools: {
      ...agent.tools,
      builtins: builtins.filter((kind) => !barred.includes(kind)),
      shell_filter: onlyReads && filter ? { ...filter, preset: "read_only" } : filter,
    },
  };
}
