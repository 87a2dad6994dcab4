import { noModel } from "../agent/refusals.ts";
import type { Config } from "../agent/setup/config.ts";
import { IcodeError, toProblem } from "../base/problem.ts";
import { type AgentProfile, findAgent } from "../config/agents.ts";
import { sameName } from "../config/config-file.ts";
import { pickModel } from "../config/model-profiles.ts";
import { BadWorkflow, type Diagnostic } from "./failure.ts";
import type { Graph, NodeOf } from "./graph/graph.ts";

/** Who does an agent node's work. */
export interface Binding {
  agent: AgentProfile;
  /** A model profile's id. Unset if none is set up, and for an external agent. */
  model?: string;
}

/** Settles every agent node before anything is spent, and names all that cannot be. */
export function bindAgents(graph: Graph, config: Config, file: string, runModel?: string): Map<string, Binding> {
  const bindings = new Map<string, Binding>();
  const faults: Diagnostic[] = [];
  for (const node of graph.nodes) {
    try {
      if (node.kind === "agent") bindings.set(node.id, bind(node, config, runModel));
    } catch (error) {
      const { code, message } = toProblem(error);
      faults.push({ stage: "bindings", code, message: `Node "${node.id}": ${message}`, file, node: node.id });
    }
  }
  const [first, ...rest] = faults;
  if (first) throw new BadWorkflow(first, ...rest);
  return bindings;
}

/** A workflow can be sound on a machine that cannot run it yet. */
export function requireModels(bindings: Map<string, Binding>): void {
  if ([...bindings.values()].some(({ agent, model }) => !model && !agent.acp)) throw noModel();
}

function bind(node: NodeOf<"agent">, { agents, models, settings }: Config, runModel: string | undefined): Binding {
  const wanted = node.profile ?? settings["agent.default_profile"];
  const agent = findAgent(agents, wanted);
  const alike = agents.agents.filter(({ display_name }) => sameName(display_name, wanted));
  if (!sameName(agent.name, wanted) && alike.length > 1) {
    const names = alike.map(({ name }) => name).join(", ");
    throw new IcodeError("agent_ambiguous", `Several agents are called "${wanted}". Use a name: ${names}.`);
  }
  if (agent.acp) return { agent };
  const bound = models.profiles.find(({ id }) => sameName(id, agent.model.profile_id ?? ""));
  const model = node.model ?? bound?.id ?? runModel ?? settings["model.profile.active"];
  return { agent, model: pickModel(models.profiles, model, models.skipped)?.id };
}
