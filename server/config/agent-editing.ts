import { existsSync, lstatSync } from "node:fs";
import { basename, isAbsolute, join, normalize } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Env } from "../base/home.ts";
import { letKeysIn, pauses } from "../base/paced.ts";
import { agentShape, readAgentFile } from "./agent-file.ts";
import type { AgentProfile } from "./agent-schema.ts";
import { agentsFolder, loadAgents } from "./agents.ts";
import { builtinFiles } from "./builtin-agent-files.ts";
import { replaceFile, yamlFilesIn } from "./config-edit.ts";
import { ConfigFault, sameName } from "./config-file.ts";
import { type FormData, fromForm, toForm } from "./form-data.ts";
import type { Wrong } from "./phrases.ts";
import { openProfileFile, type ProfileFile, profileText } from "./profile-file.ts";
import { ownSetting, saveSetting } from "./settings-file.ts";

export interface AgentFile extends ProfileFile {
  /** The name under which it was opened. Unset: it is new. */
  id?: string;
  /** Set for a built-in agent: how it comes with icode. */
  original?: FormData;
  /** It has been reset, so a file that adds nothing to the original can go. */
  isReset?: boolean;
}

function named(data: FormData): FormData {
  return { ...data, display_name: data.display_name || data.name };
}

/** A name as lists show it: an agent that is another program is marked. */
export function marked(name: string, { data }: AgentFile): string {
  return (data.acp as FormData | undefined)?.command ? `${name} (ACP)` : name;
}

/** The built-in agents, each with its file if it has one, and then the user's own. */
export function openAgentFiles(env: Env): AgentFile[] {
  const files = yamlFilesIn(agentsFolder(env)).map(({ path, stem }): AgentFile => {
    const file = openProfileFile(path, agentShape);
    return { ...file, data: named(file.data), id: String(file.data.name ?? stem).trim() };
  });
  const builtins = builtinFiles.map((fields): AgentFile => {
    const original = named(toForm(agentShape, fields) as FormData);
    const own = files.find(({ id = "" }) => sameName(id, fields.name));
    return Object.assign(own ?? { id: fields.name, data: structuredClone(original) }, { original });
  });
  return [...new Set([...builtins, ...files])];
}

/** All but its skills, MCP servers and memory go back to how they come with icode. */
export function resetAgent(file: AgentFile): void {
  const { skills, memory, tools } = file.data;
  const fresh = structuredClone(file.original ?? file.data);
  file.data = { ...fresh, skills, memory, tools: { ...(fresh.tools as FormData), mcp: (tools as FormData).mcp } };
  file.isReset = true;
}

/** Whether saving would remove the file, so that the agent follows icode's upgrades again. */
export function isSuperfluous({ isReset, text, data, original }: AgentFile): boolean {
  if (!isReset || text === undefined) return false;
  try {
    return isDeepStrictEqual(fromForm(agentShape, data), fromForm(agentShape, original));
  } catch {
    // A row is half filled in.
    return false;
  }
}

/** What stands in the way of deleting or renaming an agent. */
export async function agentTies(env: Env, id: string): Promise<{ callers: string[]; isLastMain: boolean }> {
  const { agents } = await loadAgents(env);
  const self = agents.find(({ name }) => sameName(name, id));
  const others = agents.filter((agent) => agent !== self);
  const calls = ({ profile }: { profile: string }): boolean =>
    sameName(profile, id) ||
    (sameName(profile, self?.display_name ?? id) && !others.some(({ name }) => sameName(name, profile)));
  return {
    callers: others.filter((agent) => agent.sub_agents.agents.some(calls)).map((agent) => agent.display_name),
    isLastMain: others.every((agent) => agent.sub_agent_only),
  };
}

/** The rules that a file written by hand need not keep. Each fault starts with a path. */
function checkAgent({ name, description, instructions, memory, sub_agents, acp }: AgentProfile, data: FormData): void {
  const needed = { display_name: String(data.display_name ?? "").trim(), description, ...(!acp && { instructions }) };
  for (const [key, value] of Object.entries(needed)) if (!value) throw new ConfigFault(`${key} cannot be empty`);
  for (const [index, { profile, tool_name = profile }] of sub_agents.agents.entries()) {
    const earlier = sub_agents.agents.slice(0, index);
    const fault = (text: `${string} ${Wrong}`): ConfigFault => new ConfigFault(`sub_agents.agents.${index}.${text}`);
    if (sameName(profile, name)) throw fault("profile cannot be the agent itself");
    if (earlier.some((other) => sameName(other.profile, profile))) throw fault("profile is there twice. Remove one");
    if (earlier.some((other) => (other.tool_name ?? other.profile) === tool_name)) {
      throw fault("tool_name is taken by another sub-agent");
    }
  }
  for (const [list, paths] of Object.entries(memory)) {
    for (const [index, path] of paths.entries()) {
      const fault = (text: Wrong): ConfigFault => new ConfigFault(`memory.${list}.${index} ${text}`);
      if (list === "files" && !/\.(md|txt)$/i.test(path)) throw fault("must be a .md or .txt file");
      if (!isAbsolute(path) && /^\.\.([\\/]|$)/.test(normalize(path))) {
        throw fault("leaves the working directory. Give its absolute path");
      }
    }
  }
}

/** Gives the agent's name. Throws a `ConfigFault` for a form that breaks a rule. */
export async function saveAgent(env: Env, file: AgentFile): Promise<string> {
  const { id, path, text: before } = file;
  await letKeysIn();
  const pause = pauses();
  const text = profileText(file, agentShape);
  await pause();
  const agent = readAgentFile(path ?? "", text);
  checkAgent(agent, file.data);
  await pause();
  const isRenamed = id === undefined || !sameName(id, agent.name);
  const ownPath = join(agentsFolder(env), `${agent.name}.yaml`);
  if (isRenamed && (openAgentFiles(env).some(({ id = "" }) => sameName(id, agent.name)) || isOther(ownPath, path))) {
    throw new ConfigFault("name is taken by another agent");
  }
  const { callers, isLastMain } = await agentTies(env, id ?? agent.name);
  if (id && isRenamed && callers.length) throw new ConfigFault(`name is in use: ${callers.join(", ")} calls it`);
  if (id && isLastMain && agent.sub_agent_only) throw new ConfigFault("sub_agent_only would leave no main agent");

  replaceFile(path ?? ownPath, before, isSuperfluous(file) ? undefined : text);
  // A file that was named after its agent goes on being so.
  if (id && path && isRenamed && sameName(basename(path), `${id}.yaml`) && !lstatSync(path).isSymbolicLink()) {
    replaceFile(ownPath, undefined, text);
    replaceFile(path, text, undefined);
  }
  if (id && (isRenamed || agent.sub_agent_only)) await moveDefault(env, id, agent.name);
  return agent.name;
}

const isOther = (path: string, own: string | undefined): boolean => path !== own && existsSync(path);

export async function deleteAgent(env: Env, { id = "", path, text }: AgentFile): Promise<void> {
  if (path) replaceFile(path, text, undefined);
  await moveDefault(env, id, "Code");
}

/** A default that names no main agent would stop icode from starting. */
async function moveDefault(env: Env, from: string, to: string): Promise<void> {
  if (!sameName(ownSetting(env, "agent.default_profile") ?? "Code", from)) return;
  const main = (await loadAgents(env)).agents.filter((agent) => !agent.sub_agent_only);
  saveSetting(env, "agent.default_profile", (main.find(({ name }) => name === to) ?? main[0])?.name);
}
