import type { AgentEvent } from "../../agent/protocol.ts";
import type { Option } from "../../agent/setup/protocol.ts";
import { pick } from "../dialogs/pick.ts";
import type { Choice, Feature, SlashCommand, Ui } from "../ui.ts";
import { builtIn } from "../words/built-in.ts";
import { forms } from "../words/forms.ts";
import { inFull } from "../words/problems.ts";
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
      const body = [task.slice(0, 200), inFull(problem, "\n")].filter(Boolean).join("\n");
      failures.set(callId, pick(ui, { title: subAgent.failed(agent), body, items }, { as: "question", mark: "!" }));
    } else if (event.type === "failure_settled") {
      failures.get(event.callId)?.();
      failures.delete(event.callId);
    }
  }

  /** The name of the one in use. */
  const inUse = {
    agents: (): string | undefined => ui.progress.session?.agent,
    models: (): string | undefined => ui.progress.session?.model?.name,
  };
  const use = {
    agents: (agent: string): void => ui.send({ type: "set_agent", agent }),
    models: (model: string): void => ui.send({ type: "set_model", model }),
  };
  const listed = (kind: keyof typeof use): Choice[] =>
    offered[kind].map(({ id, name, summary }) => {
      const current = name === inUse[kind]();
      const parts = new Set([name !== id && name, builtIn.say(summary), current && commands.current]);
      return { value: id, current, private: true, summary: [...parts].filter(Boolean).join(" · ") };
    });

  let closePicker: (() => void) | undefined;
  function choose(kind: keyof typeof use): void {
    const { session, busy } = ui.progress;
    const refusal =
      (busy && forms.pick.busy) ||
      (kind === "models" && session?.model?.bound && forms.pick.bound(session.agent, session.model.name)) ||
      (!offered[kind].length && forms.pick.noModel);
    const items = offered[kind].map(({ id, name, summary }) => ({
      ...{ label: name, detail: builtIn.say(summary), current: name === inUse[kind]() },
      run: (): void => use[kind](id),
    }));
    closePicker?.();
    if (refusal) ui.notify(refusal, "warning");
    else closePicker = pick(ui, { title: forms.pick[kind], items }, { private: true });
  }

  return {
    react,
    clicks: { agent: () => choose("agents"), model: () => choose("models") },
    get commands(): SlashCommand[] {
      const { manuals } = forms;
      const reload = (): void => {
        ui.send({ type: "reload" });
        if (!ui.progress.busy) ui.notify(words.notices.reloaded);
      };
      return [
        {
          names: ["use-agent"],
          summary: commands.agent,
          usage: "<name>",
          manual: { about: manuals.useAgent },
          choices: () => listed("agents"),
          run: use.agents,
        },
        {
          names: ["model"],
          summary: commands.model,
          usage: "<id>",
          manual: { about: manuals.useModel },
          choices: () => (ui.progress.session?.model?.bound ? [] : listed("models")),
          run: use.models,
        },
        { names: ["reload"], summary: commands.reload, manual: { about: manuals.reload }, run: reload },
      ];
    },
  };
}
