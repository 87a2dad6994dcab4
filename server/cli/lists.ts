import { noModel } from "../agent/refusals.ts";
import { type Config, loadConfig } from "../agent/setup/config.ts";
import { toProblem } from "../base/problem.ts";
import { printProblem } from "../base/report.ts";
import { Secrets } from "../base/secrets.ts";
import { printTable } from "../base/table.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { sameName } from "../config/config-file.ts";
import { type ModelProfile, pickModel } from "../config/model-profiles.ts";

const configHere = (): Promise<Config> => loadConfig({ env: process.env, secrets: new Secrets() }, resolveWorkdir());

export async function listModels(): Promise<void> {
  const {
    models: { profiles, skipped },
    settings,
    warnings,
  } = await configHere();
  let active: ModelProfile | undefined;
  try {
    active = pickModel(profiles, settings["model.profile.active"], skipped);
  } catch (error) {
    // The list is how one finds the right name, so a wrong one must not stop it.
    warnings.push(toProblem(error));
  }
  for (const warning of warnings) printProblem("warning", warning);
  printTable(
    ["Active", "ID", "Name", "Provider", "API", "Model", "Context", "Flags"],
    profiles.map((profile) => [
      profile === active ? "*" : "",
      profile.id,
      profile.name,
      profile.provider,
      profile.apiStyle,
      profile.modelId,
      String(profile.maxContextTokens),
      [profile.stream && "stream", profile.vision && "vision"].filter(Boolean).join(","),
    ]),
  );
  if (!profiles.length) process.stderr.write(`${noModel().message}\n`);
}

export async function listAgents(): Promise<void> {
  const { agents, settings, warnings } = await configHere();
  for (const warning of warnings) printProblem("warning", warning);
  printTable(
    ["Default", "Name", "Display Name", "Model"],
    agents.agents
      .filter((agent) => !agent.sub_agent_only)
      .map(({ name, display_name, model }) => [
        [name, display_name].some((each) => sameName(each, settings["agent.default_profile"])) ? "*" : "",
        name,
        display_name,
        model.profile_id || "active",
      ]),
  );
}
