import { pauses } from "../../base/paced.ts";
import { type Problem, toProblem } from "../../base/problem.ts";
import { type LoadedAgents, loadAgents } from "../../config/agents.ts";
import { type LoadedProfiles, loadModelProfilesPaced } from "../../config/model-profiles.ts";
import { type LoadedSettings, loadSettings } from "../../config/settings.ts";
import { type ProjectContent, readProject } from "../../config/trust.ts";
import type { CoreOptions } from "../protocol.ts";
import { registerKeys } from "./keys.ts";

/** All that the user's files, and a project's, say. */
export interface Config extends LoadedSettings {
  models: LoadedProfiles;
  agents: LoadedAgents;
  project: ProjectContent | undefined;
}

/** A file that has broken since `previous` keeps its last good version. */
export async function loadConfig(
  { env, secrets }: Pick<CoreOptions, "env" | "secrets">,
  cwd: string,
  previous?: Config,
): Promise<Config> {
  const problems: Problem[] = [];
  let project: ProjectContent | undefined;
  try {
    project = readProject(env, cwd);
  } catch (error) {
    problems.push(toProblem(error));
  }
  const loaded = await loadSettings(env, { project: project?.trusted ? project.settings : undefined, previous });
  const models = await loadModelProfilesPaced(
    env,
    previous?.models,
    loaded.settings["context.fallback_context_length"],
  );
  const agents = await loadAgents(env, previous?.agents, pauses());
  const warnings = [...problems, ...loaded.warnings, ...models.warnings, ...agents.warnings];
  const config = { ...loaded, models, agents, project, warnings };
  registerKeys(config, env, secrets);
  return config;
}
