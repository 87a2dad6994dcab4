import { marked } from "../../../config/agent-editing.ts";
import { sameName } from "../../../config/config-file.ts";
import { agents } from "../../words/agents.ts";
import { builtIn } from "../../words/built-in.ts";
import type { Choice } from "../controls.ts";
import type { AgentPage } from "./tabs.ts";

export const subAgentsPage: AgentPage = ({ form, sheet, file, files }) => {
  const { labels } = agents;
  const choices = files.flatMap((other): Choice[] => {
    const { id, data, fault } = other;
    return id && other !== file && !fault
      ? [{ value: id, label: marked(id, other), detail: builtIn.say(String(data.description ?? "")) }]
      : [];
  });
  function add(append: (item: unknown) => void): void {
    const present = (form.get("sub_agents.agents") ?? []) as { profile?: string }[];
    const items = choices
      .filter(({ value }) => !present.some(({ profile = "" }) => sameName(profile, value)))
      .map(({ value, label, detail }) => ({ label, detail, run: (): void => append({ profile: value }) }));
    if (items.length) sheet.offer({ title: agents.addSubAgent, items }, true);
    else sheet.say(agents.noneLeft, "warning");
  }
  return {
    ...{ keys: ["sub_agents"], labels },
    looks: {
      sub_agents: { label: "" },
      "sub_agents.agents": { add },
      "sub_agents.agents.*.profile": { choices },
      "sub_agents.agents.*.tool_name": { fallback: agents.itsName },
      "sub_agents.agents.*.tool_description": { fallback: agents.itsDescription },
    },
  };
};
