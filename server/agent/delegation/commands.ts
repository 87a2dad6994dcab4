import { attempt } from "../../base/problem.ts";
import { findAgent } from "../../config/agents.ts";
import type { Handlers } from "../host.ts";
import { answering } from "../questions.ts";
import type { DelegationCommand } from "./protocol.ts";

export const delegationHandlers: Handlers<DelegationCommand> = {
  settle_failure: ({ callId, retry }, { session }) => session.delegation.settle(callId, retry),

  test_external: answering(async ({ name, keys }, { session, options: { env, secrets } }) =>
    (await import("../external/probe.ts")).probe(keys, { name, cwd: session.scope.kit.cwd, env, secrets }),
  ),

  list_external: answering((_, { session }) => {
    const { agent, config } = session.scope.kit;
    return agent.sub_agents.agents.flatMap(({ profile, tool_name }) => {
      const child = attempt(() => findAgent(config.agents, profile));
      if (!child?.acp) return [];
      // Its arguments and variables may hold a key.
      const { command, cwd, model_id, session_mode } = child.acp;
      const tool = tool_name ?? child.name;
      return { name: child.display_name, tool, path: child.path, command, cwd, model_id, session_mode };
    });
  }),
};
