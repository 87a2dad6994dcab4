import { configHome } from "../base/home.ts";
import { IcodeError } from "../base/problem.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { loadModelProfiles, type ModelProfile, pickModel, registerSecrets } from "../config/model-profiles.ts";
import { loadSettings } from "../config/settings.ts";
import { SessionLog } from "../sessions/log.ts";
import { SessionStore } from "../sessions/store.ts";
import { defaultAgent, findAgent } from "./profiles.ts";
import type { CoreOptions } from "./protocol.ts";
import type { SessionStart } from "./session.ts";

/** Works out which session to open and with what. A flag beats what the session had, which beats the defaults. */
export function prepareSession(options: CoreOptions): SessionStart {
  const { env, workdir } = options;
  const { settings, warnings } = loadSettings(env);
  const { profiles, skipped, warnings: profileWarnings } = loadModelProfiles(env);
  warnings.push(...profileWarnings);
  registerSecrets(profiles, env, options.secrets);

  const store = new SessionStore(configHome(env));
  const resumedId = options.continueLatest
    ? store.latest(resolveWorkdir(workdir))
    : options.session === undefined
      ? undefined
      : store.find(options.session);
  const log = new SessionLog(store, options.frontEnd, { cwd: "", agent: defaultAgent.name, model: "" }, resumedId);
  const { entries, warning } = resumedId ? log.load() : { entries: [] };
  if (warning) warnings.push(warning);

  try {
    const saved = log.setup;
    return {
      log,
      entries,
      warnings,
      folder: store.folder(log.id),
      cwd: workdir === undefined && saved.cwd ? savedWorkdir(saved.cwd) : resolveWorkdir(workdir),
      agent: findAgent(options.agent ?? saved.agent),
      model:
        options.model === undefined && saved.model
          ? savedModel(profiles, saved.model)
          : pickModel(profiles, options.model ?? settings.modelProfile, skipped),
      maxRetries: settings.maxRetries,
    };
  } catch (error) {
    log.close();
    throw error;
  }
}

function savedWorkdir(cwd: string): string {
  try {
    return resolveWorkdir(cwd);
  } catch {
    throw new IcodeError(
      "workdir_gone",
      `This session worked in ${cwd}, which is gone. Name another directory with -C.`,
    );
  }
}

/** A conversation never moves to another service unless the user says so. */
function savedModel(profiles: ModelProfile[], id: string): ModelProfile {
  const profile = profiles.find((each) => each.id === id);
  if (profile) return profile;
  const cause = `This session used the model "${id}", which is not available now.`;
  throw new IcodeError("model_not_found", `${cause} Run \`icode model list\`, and restore it or pick another with -m.`);
}
