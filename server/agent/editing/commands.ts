import { sameName } from "../../config/config-file.ts";
import type { Handlers } from "../host.ts";
import { answering } from "../questions.ts";
import { reconfigure } from "../setup/commands.ts";
import { loadConfig } from "../setup/config.ts";
import type { EditingCommand } from "./protocol.ts";

export const editingHandlers: Handlers<EditingCommand> = {
  async adopt_edits({ renamedAgent }, host): Promise<void> {
    const { session, options, choices } = host;
    session.requireIdle("use /reload to apply your changes");
    const { kit } = session.scope;
    const { agents, models, settings } = await loadConfig(options, kit.cwd, kit.config);

    const main = agents.agents.filter((each) => !each.sub_agent_only).map(({ name }) => name);
    const wanted = [renamedAgent?.from === kit.agent.name ? renamedAgent.to : kit.agent.name];
    const agent = [...wanted, settings["agent.default_profile"], ...main].find((name) =>
      main.some((each) => sameName(each, name)),
    );
    const isGone = kit.chosenModel && !models.profiles.some(({ id }) => id === kit.chosenModel?.id);
    const model = isGone ? (settings["model.profile.active"] ?? models.profiles[0]?.id) : undefined;
    await reconfigure(host, { agent, model });
    if (agent !== kit.agent.name) choices.agent = agent;
    if (isGone) choices.model = model;
  },

  describe_runtime: answering(async (_, { session }) => ({
    ...(await import("./runtime.ts")).describeRuntime(session.scope),
    skills: session.skills.list,
  })),
};
