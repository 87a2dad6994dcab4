import { configHome, type Env } from "../../base/home.ts";
import type { Problem } from "../../base/problem.ts";
import type { Secrets } from "../../base/secrets.ts";
import type { AgentProfile } from "../../config/agents.ts";
import { sameName } from "../../config/config-file.ts";
import type { ModelProfile } from "../../config/model-profiles.ts";
import { budgetOf } from "../context/budget.ts";
import { loadMemory } from "../memory.ts";
import { systemPrompt } from "../system-prompt.ts";
import type { Config } from "./config.ts";

export interface KitParts {
  config: Config;
  cwd: string;
  agent: AgentProfile;
  /** The session's model, which an agent with a bound one leaves aside. */
  chosenModel: ModelProfile | undefined;
  /** When the session began, as a time since 1970. */
  startedMs: number;
}

/** What an agent works with. It never changes: a new one takes its place. */
export interface Kit extends KitParts {
  profile: ModelProfile | undefined;
  modelIsBound: boolean;
  system: string;
  memoryFiles: string[];
  warnings: Problem[];
}

export function assembleKit(parts: KitParts, secrets: Secrets, env: Env): Kit {
  const { config, cwd, agent, chosenModel, startedMs } = parts;
  const wanted = agent.model.profile_id;
  const bound = config.models.profiles.find(({ id }) => wanted && sameName(id, wanted));
  const profile = bound ?? chosenModel;
  const { quarter } = budgetOf(config.settings, profile?.maxContextTokens);
  const memory = loadMemory(agent.memory, { cwd, env, home: configHome(env), quarter });
  const unbound = `The model "${wanted}" of the agent ${agent.name} is not available, so the session's is used. Run \`icode model list\`.`;
  return {
    ...parts,
    profile,
    modelIsBound: bound !== undefined,
    system: secrets.mask(systemPrompt(agent, cwd, startedMs, memory.files)),
    memoryFiles: memory.files.map(({ name }) => name),
    warnings: [
      ...(wanted && !bound ? [{ code: "model_not_found" as const, message: unbound }] : []),
      ...memory.warnings,
    ],
  };
}
