import type { ModelDraft } from "../../config/model-draft.ts";
import { presetIds, presets } from "../../config/presets.ts";
import { providers } from "../../config/providers.ts";
import { setup } from "../words/setup.ts";

/** One row of the set-up's first page. */
export interface Service {
  label: string;
  summary: string;
  draft: Pick<ModelDraft, "provider" | "preset" | "apiStyle">;
  baseUrl: string;
  /** Whether the form shows the address. */
  hasAddress: boolean;
  /** Absent if a key is optional. */
  keyVariable?: string;
  defaultModel?: string;
}

const compatible = { provider: "openai", apiStyle: "chat_completions" } as const;

export const services: Service[] = [
  ...(["anthropic", "openai", "deepseek-openai", "glm-openai"] as const).map((provider): Service => {
    const { label, baseUrl, keyVariable, defaultModel } = providers[provider];
    // Every compatible service speaks Chat Completions, but few besides OpenAI speak Responses.
    const draft = { provider, apiStyle: provider === "openai" ? "responses" : "chat_completions" } as const;
    // GLM has an address for each region and plan.
    return {
      label,
      summary: defaultModel,
      draft,
      baseUrl,
      hasAddress: provider === "glm-openai",
      keyVariable,
      defaultModel,
    };
  }),
  ...presetIds.map((preset): Service => {
    const { label, baseUrl, keyVariable } = presets[preset];
    return {
      label,
      summary: new URL(baseUrl).host,
      draft: { ...compatible, preset },
      baseUrl,
      hasAddress: true,
      keyVariable,
    };
  }),
  {
    get label(): string {
      return setup.other;
    },
    get summary(): string {
      return setup.otherSummary;
    },
    ...{ draft: compatible, baseUrl: "", hasAddress: true },
  },
];
