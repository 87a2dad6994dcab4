import { once } from "node:events";
import pLimit from "p-limit";
import * as z from "zod";
import { type Problem, toProblem } from "../../base/problem.ts";
import { type AgentProfile, findAgent } from "../../config/agents.ts";
import { defineTool, type Outcome, type Plan, type Tool } from "../../tools/tool.ts";
import type { Session } from "../session.ts";

const input = z.strictObject({
  description: z.string().default("").describe("A few words, for the user"),
  prompt: z.string().trim().min(1).describe("The whole task: it sees nothing else"),
});

/** Offers an agent's sub-agents as tools, and keeps them within their limits. */
export class Delegation {
  readonly #session: Session;
  /** Each choice between Retry and Abort is dispatched under its call's id. */
  readonly #choices = new EventTarget();

  constructor(session: Session) {
    this.#session = session;
  }

  tools(): Tool[] {
    const { agent, config } = this.#session.scope.kit;
    const overall = pLimit(agent.sub_agents.max_total_concurrency);
    return agent.sub_agents.agents.flatMap(({ profile, tool_name, tool_description, max_concurrency }) => {
      let child: AgentProfile;
      try {
        child = findAgent(config.agents, profile);
      } catch (error) {
        this.#session.scope.emit({ type: "warning", problem: toProblem(error) });
        return [];
      }
      const own = pLimit(max_concurrency);
      return defineTool({
        name: tool_name ?? child.name,
        kind: "sub_agent",
        description: tool_description || child.description || child.display_name,
        input,
        labelledBy: "description",
        plan: ({ description, prompt }): Plan => ({
          findings: [],
          subject: () => ({ kind: "call", summary: prompt }),
          basis: undefined,
          run: async (hooks): Promise<Outcome> => {
            const { SubAgent } = await import("./sub-agent.ts");
            const worker = new SubAgent(this.#session, child, prompt, hooks);
            const task = description || prompt;
            try {
              // One that waits for the user's choice holds no place.
              for (;;) {
                const problem = await own(() => overall(() => worker.run()));
                if (!problem || !(await this.#wantsRetry(child, task, problem, hooks))) return worker.outcome(problem);
              }
            } finally {
              await worker.close();
            }
          },
        }),
      });
    });
  }

  settle(callId: string, retry: boolean): void {
    this.#choices.dispatchEvent(new CustomEvent(callId, { detail: retry }));
  }

  async #wantsRetry(
    agent: AgentProfile,
    task: string,
    problem: Problem,
    { callId, signal }: { callId: string; signal: AbortSignal },
  ): Promise<boolean> {
    const { emit, options } = this.#session.scope;
    if (options.frontEnd !== "tui") return false;
    const choice = once(this.#choices, callId, { signal });
    emit({ type: "sub_agent_failed", callId, agent: agent.display_name, task, problem });
    try {
      return (await choice)[0].detail;
    } finally {
      emit({ type: "failure_settled", callId });
    }
  }
}
