import { attempt, toProblem } from "../../base/problem.ts";
import { findAgent } from "../../config/agents.ts";
import type { Handlers } from "../host.ts";
import type { DelegationCommand } from "./protocol.ts";

export const delegationHandlers: Handlers<DelegationCommand> = {
  settle_failure: ({ callId, retry }, { session }) => session.delegation.settle(callId, retry),

  test_external({ requestId, name, keys }, { session, options: { env, secrets }, emit }): void {
    import("../external/probe.ts")
      .then(({ probe }) => probe(keys, { name, cwd: session.scope.kit.cwd, env, secrets }))
      .then(
        (probed) => emit({ type: "external_tested", requestId, probed }),
        (error) => emit({ type: "external_tested", requestId, problem: toProblem(error) }),
      );
  },

  list_external({ requestId }, { session, emit }): void {
    const { agent, config } = session.scope.kit;
    const agents = agent.sub_agents.agents.flatMap(({ profile, tool_name }) => {
      const child = attempt(() => findAgent(config.agents, profile));
      if (!child?.acp) return [];
      // Its arguments and variables may hold a key.
      const { command, cwd, model_id, session_mode } = child.acp;
      const tool = tool_name ?? child.name;
      return { name: child.display_name, tool, path: child.path, command, cwd, model_id, session_mode };
    });
    emit({ type: "external_agents", requestId, agents });
  },
};
