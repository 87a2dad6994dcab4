import { IcodeError, toProblem } from "../../base/problem.ts";
import { type AgentProfile, findMainAgent } from "../../config/agents.ts";
import { type ModelProfile, pickModel } from "../../config/model-profiles.ts";
import type { CoreOptions } from "../protocol.ts";
import type { Config } from "./config.ts";

/** No other model takes its place, since prompts would go where nobody sent them. */
export function defaultModel(config: Config, options: CoreOptions): ModelProfile | undefined {
  const { profiles, skipped } = config.models;
  try {
    return pickModel(profiles, config.settings["model.profile.active"], skipped);
  } catch (error) {
    excuse(error, "The default model is not available. Pick another with /model, or mend it with F4.", config, options);
    return undefined;
  }
}

/** A conversation never moves to another service unless the user says so. The TUI opens without a model, and asks. */
export function savedModel(config: Config, id: string, { frontEnd }: CoreOptions): ModelProfile | undefined {
  const profile = config.models.profiles.find((each) => each.id === id);
  if (profile) return profile;
  const code = "model_not_found";
  const cause = `This session used the model "${id}", which is not available now.`;
  if (frontEnd !== "tui") {
    throw new IcodeError(code, `${cause} Run \`icode model list\`, and restore it or pick another with -m.`);
  }
  config.warnings.push({ code, message: `${cause} Pick another with /model.` });
  return undefined;
}

/** The one that is missing may have been a restricted one, so its stand-in cannot write. */
export function defaultAgent(config: Config, options: CoreOptions): AgentProfile {
  try {
    return findMainAgent(config.agents, config.settings["agent.default_profile"]);
  } catch (error) {
    excuse(
      error,
      "The default agent is not available, so QA, which only reads, is used. Mend it with F2.",
      config,
      options,
    );
    return findMainAgent(config.agents, "QA");
  }
}

/** The TUI is where a default is mended, so there a bad one is only a warning. */
function excuse(error: unknown, message: string, { warnings }: Config, { frontEnd }: CoreOptions): void {
  if (frontEnd !== "tui") throw error;
  const { code, message: detail } = toProblem(error);
  warnings.push({ code, message, detail });
}
