export type ApiStyle = "chat_completions" | "responses";
export type WireFormat = ApiStyle | "messages";

/** What a service needs beyond its wire format. */
export interface Quirks {
  /** The output limit's name in Chat Completions. */
  limitField: "max_tokens" | "max_completion_tokens";
  /** Answers 400 if a tool turn comes back without `reasoning_content`, even one that another model made. */
  needsReasoning: boolean;
  /** Answers 400 if a call comes back unsigned, but takes this in place of a signature. */
  standInSignature?: string;
  /** Takes the beta flags and fields that control Claude's thinking. */
  thinkingControls?: boolean;
  /** Caches a prompt only when asked to. */
  cacheControl: boolean;
  /** Routes requests to a warm cache by `prompt_cache_key`. */
  cacheKey: boolean;
  /** A header that carries the key too. */
  keyHeader?: string;
}

export interface Provider {
  label: string;
  baseUrl: string;
  keyVariable: string;
  baseUrlVariable: string;
  defaultModel: string;
  /** The formats that it speaks. */
  formats: readonly [WireFormat, ...WireFormat[]];
  /** At `baseUrl`, and at any other address, where a service that imitates it may know less. */
  quirks: { own: Quirks; elsewhere: Quirks };
}

const standard: Quirks = { limitField: "max_tokens", needsReasoning: false, cacheControl: false, cacheKey: false };
const deepseek: Quirks = { ...standard, needsReasoning: true };

export const providerIds = ["openai", "anthropic", "deepseek-openai", "glm-openai"] as const;
export type ProviderId = (typeof providerIds)[number];

export const providers: Record<ProviderId, Provider> = {
  openai: {
    label: "OpenAI",
    baseUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    baseUrlVariable: "OPENAI_BASE_URL",
    defaultModel: "gpt-5.6-sol",
    formats: ["chat_completions", "responses"],
    quirks: { own: { ...standard, limitField: "max_completion_tokens", cacheKey: true }, elsewhere: standard },
  },
  anthropic: {
    label: "Anthropic",
    baseUrl: "https://api.anthropic.com",
    keyVariable: "ANTHROPIC_API_KEY",
    baseUrlVariable: "ANTHROPIC_BASE_URL",
    defaultModel: "claude-sonnet-5-6",
    formats: ["messages"],
    quirks: {
      own: { ...standard, cacheControl: true, thinkingControls: true },
      elsewhere: { ...standard, keyHeader: "x-api-key" },
    },
  },
  "deepseek-openai": {
    label: "DeepSeek",
    baseUrl: "https://api.deepseek.com",
    keyVariable: "DEEPSEEK_API_KEY",
    baseUrlVariable: "DEEPSEEK_BASE_URL",
    defaultModel: "deepseek-v4-pro",
    formats: ["chat_completions", "responses"],
    quirks: { own: deepseek, elsewhere: deepseek },
  },
  "glm-openai": {
    label: "GLM",
    baseUrl: "https://open.bigmodel.cn/api/paas/v4",
    keyVariable: "ZAI_API_KEY",
    baseUrlVariable: "ZAI_BASE_URL",
    defaultModel: "glm-5.3",
    formats: ["chat_completions"],
    quirks: { own: standard, elsewhere: standard },
  },
};
