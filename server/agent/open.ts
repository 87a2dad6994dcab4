import { existsSync } from "node:fs";
import { pauses } from "../base/paced.ts";
import { IcodeError, type Problem } from "../base/problem.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { findAgent, findMainAgent } from "../config/agents.ts";
import { pickModel } from "../config/model-profiles.ts";
import { loadSettings } from "../config/settings.ts";
import type { Entry } from "../sessions/entries.ts";
import { SessionLog } from "../sessions/log.ts";
import { SessionStore, userSessions } from "../sessions/store.ts";
import type { Choices, CoreOptions } from "./protocol.ts";
import { loadConfig } from "./setup/config.ts";
import { defaultAgent, defaultModel, savedModel } from "./setup/defaults.ts";
import { assembleKit, type Kit } from "./setup/kit.ts";

export interface SessionStart {
  store: SessionStore;
  log: SessionLog;
  entries: readonly Entry[];
  kit: Kit;
  warnings: Problem[];
}

/** Works out which session to open and with what. A flag beats what the session had, which beats the defaults. */
export async function prepareSession(options: CoreOptions, openId?: string): Promise<SessionStart> {
  const { env, workdir, recovery, node } = options;
  const store = node ? new SessionStore(node.folder) : userSessions(env, (await loadSettings(env)).settings);
  const id = recovery?.sessionId ?? (await wantedId(options, store));
  if (id && id === openId) throw new IcodeError("session_in_use", "That session is the one that is open here.");
  const log = new SessionLog(store, options.frontEnd, { cwd: "", agent: "", model: "" }, id);
  const pause = pauses();
  const { entries, warning } = id && existsSync(store.logPath(id)) ? await log.load() : { entries: [] };

  try {
    await pause();
    const saved = log.setup;
    // What a recovered process had picked is for its new sessions.
    const flags: Choices = recovery && saved.cwd ? {} : options;
    const cwd = flags.workdir === undefined && saved.cwd ? savedWorkdir(saved.cwd, options) : resolveWorkdir(workdir);
    const config = await loadConfig(options, cwd);
    const { models } = config;
    const name = flags.agent ?? (saved.agent || undefined);
    const found =
      name === undefined ? defaultAgent(config, options) : (node ? findAgent : findMainAgent)(config.agents, name);
    // A node's model has been settled already, and beats one that the agent is bound to.
    const instructions = [found.instructions, node?.instructions].filter(Boolean).join("\n\n");
    const agent = node ? { ...found, instructions, model: { ...found.model, profile_id: "" } } : found;
    const model =
      flags.model !== undefined
        ? pickModel(models.profiles, flags.model, models.skipped)
        : saved.model
          ? savedModel(config, saved.model, options)
          : defaultModel(config, options);
    const kit = assembleKit(
      { config, cwd, agent, chosenModel: model, startedMs: log.startedMs },
      options.secrets,
      options.env,
    );
    return { store, log, entries, kit, warnings: warning ? [warning] : [] };
  } catch (error) {
    log.close();
    throw error;
  }
}

async function wantedId(
  { continueLatest, session, workdir }: CoreOptions,
  store: SessionStore,
): Promise<string | undefined> {
  if (continueLatest) return store.latest(resolveWorkdir(workdir));
  return session === undefined ? undefined : store.find(session);
}

function savedWorkdir(cwd: string, { frontEnd }: CoreOptions): string {
  try {
    return resolveWorkdir(cwd);
  } catch {
    // Where there is someone to ask, the session opens and asks for another.
    if (frontEnd === "tui") return cwd;
    const message = `This session worked in ${cwd}, which is gone. Name another directory with -C.`;
    throw new IcodeError("workdir_gone", message);
  }
}
