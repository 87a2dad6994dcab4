import { resolve } from "node:path";
import { IcodeError } from "../../base/problem.ts";
import { expandHome } from "../../base/tilde.ts";
import { resolveWorkdir } from "../../base/workdir.ts";
import { findMainAgent } from "../../config/agents.ts";
import { pickModel } from "../../config/model-profiles.ts";
import { trustProject } from "../../config/trust.ts";
import type { Handlers, Host } from "../host.ts";
import { loadConfig } from "./config.ts";
import { defaultModel, savedModel } from "./defaults.ts";
import { assembleKit } from "./kit.ts";
import type { SetupCommand } from "./protocol.ts";

/** Reads the user's files again and goes on with the same conversation. If that fails, nothing changes. */
export async function reconfigure(
  { session, options }: Host,
  change: { cwd?: string; agent?: string; model?: string; afresh?: boolean } = {},
): Promise<void> {
  const { kit } = session.scope;
  const cwd = change.cwd ?? kit.cwd;
  const config = await loadConfig(options, cwd, kit.config);
  const { profiles, skipped } = config.models;
  const agent = findMainAgent(config.agents, change.agent ?? kit.agent.name);
  const model = change.model ?? kit.chosenModel?.id;
  const saved = session.scope.journal.log.setup.model;
  const chosenModel =
    model !== undefined
      ? pickModel(profiles, model, skipped)
      : saved
        ? savedModel(config, saved, options)
        : defaultModel(config, options);
  session.equip(
    assembleKit({ config, cwd, agent, chosenModel, startedMs: kit.startedMs }, options.secrets, options.env),
    change.afresh,
  );
}

export const setupHandlers: Handlers<SetupCommand> = {
  async add_model({ draft }, host): Promise<void> {
    host.options.secrets.add(draft.apiKey);
    const { saveModelDraft } = await import("../../config/model-saving.ts");
    const { id } = saveModelDraft(host.options.env, draft);
    await reconfigure(host, { model: id });
    host.choices.model = id;
  },

  async set_model({ model }, host): Promise<void> {
    host.session.requireIdle("change the model");
    const { agent, profile, modelIsBound } = host.session.scope.kit;
    if (modelIsBound) {
      const message = `${agent.display_name} is bound to the model ${profile?.name}. Switch agent, or change ${agent.path}.`;
      throw new IcodeError("model_bound", message);
    }
    await reconfigure(host, { model });
    host.choices.model = model;
  },

  async set_agent({ agent }, host): Promise<void> {
    host.session.requireIdle("change the agent");
    await reconfigure(host, { agent });
    host.choices.agent = agent;
  },

  async chdir({ path }, host): Promise<void> {
    host.session.requireIdle("change directory");
    const cwd = resolveWorkdir(resolve(host.session.scope.kit.cwd, expandHome(path, host.options.env)));
    // Snapshots are about to look elsewhere.
    if (host.session.tasks.hasBackground) await (await host.session.changes.recorder).catchUp();
    await reconfigure(host, { cwd });
    host.choices.workdir = cwd;
  },

  async reload(_, host): Promise<void> {
    host.session.requireIdle("reload");
    await reconfigure(host, { afresh: true });
  },

  async trust({ hash }, host): Promise<void> {
    trustProject(host.options.env, { cwd: host.session.scope.kit.cwd, hash });
    host.session.requireIdle("use /reload to load what you have trusted");
    await reconfigure(host);
  },
};
