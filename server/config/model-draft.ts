/** What the first-run set-up collects. Saving it makes a model profile. */
export interface ModelDraft {
  provider: "openai" | "anthropic";
  apiStyle: "chat_completions" | "responses";
  modelId: string;
  /** Blank: the provider's own address. */
  baseUrl: string;
  /** Blank: none. */
  apiKey: string;
}
