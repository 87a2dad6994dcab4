import type { Quirks } from "./providers.ts";

/** A service that speaks Chat Completions, and so needs no provider of its own. */
export interface Preset {
  label: string;
  baseUrl: string;
  /** Absent for a server that people run themselves, whose address varies and whose key is optional. */
  keyVariable?: string;
  /** The same service in other regions. */
  otherOrigins?: string[];
  quirks?: Partial<Quirks>;
  /** Where it lists the windows of the models that it has loaded, from the root of its address. */
  loadedPath?: string;
}

export const presetIds = ["kimi", "qwen", "gemini", "openrouter", "litellm", "ollama", "vllm", "sglang"] as const;
export type PresetId = (typeof presetIds)[number];

export const presets: Record<PresetId, Preset> = {
  kimi: {
    label: "Kimi",
    baseUrl: "https://api.moonshot.ai/v1",
    keyVariable: "MOONSHOT_API_KEY",
    otherOrigins: ["https://api.moonshot.cn"],
    quirks: { needsReasoning: true },
  },
  qwen: {
    label: "Qwen",
    baseUrl: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    keyVariable: "DASHSCOPE_API_KEY",
  },
  gemini: {
    label: "Gemini",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyVariable: "GEMINI_API_KEY",
    quirks: { standInSignature: "skip_thought_signature_validator" },
  },
  openrouter: { label: "OpenRouter", baseUrl: "https://openrouter.ai/api/v1", keyVariable: "OPENROUTER_API_KEY" },
  litellm: { label: "LiteLLM", baseUrl: "http://localhost:4000" },
  ollama: { label: "Ollama", baseUrl: "http://localhost:11434/v1", loadedPath: "/api/ps" },
  vllm: { label: "vLLM", baseUrl: "http://localhost:8000/v1" },
  sglang: { label: "SGLang", baseUrl: "http://localhost:30000/v1" },
};
