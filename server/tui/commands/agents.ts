import type { AgentEvent } from "../../agent/protocol.ts";
import type { Option } from "../../agent/setup/protocol.ts";
import { pick } from "../dialogs/pick.ts";
import type { Feature, Ui } from "../ui.ts";
import { words } from "../words.ts";

/** Choosing the agent and the model, trusting a project, and sub-agents that have failed. */
export function agentFeature(ui: Ui): Feature {
  let offered: { agents: Option[]; models: Option[] } = { agents: [], models: [] };
  const failures = new Map<string, () => void>();
  let closeTrust: (() => void) | undefined;
  const { commands, trust, subAgent } = words;

  function react(event: AgentEvent): void {
    if (event.type === "configured") offered = event;
    else if (event.type === "untrusted") {
      const items = [
        { label: trust.later, detail: trust.laterDetail },
        {
          label: trust.accept,
          detail: trust.acceptDetail,
          run: (): void => ui.send({ type: "trust", hash: event.hash }),
        },
      ];
      closeTrust?.();
      closeTrust = pick(
        ui,
        { title: trust.title, body: `${event.path}\n\n${event.text}`, items },
        { as: "offer", private: true },
      );
    } else if (event.type === "sub_agent_failed") {
      const { callId, agent, task, problem } = event;
      const settle = (retry: boolean) => (): void => ui.send({ type: "settle_failure", callId, retry });
      const items = [
        { label: subAgent.retry, detail: subAgent.retryDetail, run: settle(true) },
        { label: subAgent.abort, detail: subAgent.abortDetail, run: settle(false) },
      ];
      const body = [task.slice(0, 200), problem.message, problem.detail].filter(Boolean).join("\n");
      failures.set(callId, pick(ui, { title: subAgent.failed(agent), body, items }, { as: "question", mark: "!" }));
    } else if (event.type === "failure_settled") {
      failures.get(event.callId)?.();
      failures.delete(event.callId);
    }
  }

  const listed = (options: Option[], current: string | undefined): { value: string; summary: string }[] =>
    options.map(({ id, name, summary }) => ({
      value: id,
      summary: [...new Set([name !== id && name, summary, name === current && commands.current])]
        .filter(Boolean)
        .join(" · "),
    }));
  return {
    react,
    commands: [
      {
        names: ["use-agent"],
        summary: commands.agent,
        usage: "<name>",
        choices: () => listed(offered.agents, ui.progress.session?.agent),
        run: (agent) => ui.send({ type: "set_agent", agent }),
      },
      {
        names: ["model"],
        summary: commands.model,
        usage: "<id>",
        choices: () => listed(offered.models, ui.progress.session?.model?.name),
        run: (model) => ui.send({ type: "set_model", model }),
      },
      {
        names: ["reload"],
        summary: commands.reload,
        run: (): void => {
          ui.send({ type: "reload" });
          if (!ui.progress.busy) ui.notify(words.notices.reloaded);
        },
      },
    ],
  };
}
