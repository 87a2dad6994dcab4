import { agents } from "../../words/agents.ts";
import type { Look } from "../form.ts";
import type { AgentPage } from "./tabs.ts";

const { labels } = agents;

export const instructionsPage: AgentPage = () => ({
  ...{ keys: ["instructions"], labels },
  looks: { instructions: { label: "", rows: Number.POSITIVE_INFINITY } },
});

export const toolsPage: AgentPage = ({ form }) => {
  const needs = (kind: string): Look => ({
    when: () => ((form.get("tools.builtins") ?? []) as string[]).includes(kind),
  });
  return {
    ...{ keys: ["tools", "approval"], labels },
    looks: {
      tools: { label: "" },
      "tools.shell_filter": needs("shell"),
      "tools.shell_filter.commands": { label: "" },
      "tools.web_search": needs("web_search"),
      "tools.web_search.provider": { label: "" },
      "tools.web_fetch": needs("web_fetch"),
    },
  };
};

export const compactionPage: AgentPage = () => ({
  ...{ keys: ["compaction.last_words_max_output_tokens", "compaction"], labels },
  looks: { compaction: { label: "" } },
});
