export interface ModelFacts {
  contextTokens: number | undefined;
  outputTokens: number;
  vision: boolean;
}

// The first match wins.
const known: [id: RegExp, contextTokens: number, outputTokens: number, vision: boolean][] = [
  [/^claude-(haiku|sonnet|opus)-4[-.]5\b/, 200_000, 64_000, true],
  [/^claude-((opus|sonnet)-4[-.][678]|(opus|sonnet|haiku|fable|mythos)-5)\b/, 1_000_000, 128_000, true],
  [/^gpt-5(?!.*-chat)(\.[1-6])?(-|$)/, 272_000, 128_000, true],
  [/^gpt-4\.1\b/, 1_047_576, 32_768, true],
  [/^gpt-4o(-mini)?$/, 128_000, 16_384, true],
  [/^gemini-(2\.5|3(\.\d)?)-(pro|flash)(?!.*-(image|tts|live))/, 1_048_576, 65_536, true],
  [/^deepseek-v4-(pro|flash)$/, 1_000_000, 384_000, false],
  [/^glm-5\.3$/, 1_000_000, 131_072, false],
  [/^kimi-k2\.[56]$/, 262_144, 32_768, true],
];

/** Gateways put the maker's name in front. */
const bare = (modelId: string): string => modelId.slice(modelId.lastIndexOf("/") + 1);

/** A model's own limits, or cautious ones if it is not known. */
export function modelFacts(modelId: string): ModelFacts {
  const [, contextTokens, outputTokens = 16_000, vision = false] = known.find(([id]) => id.test(bare(modelId))) ?? [];
  return { contextTokens, outputTokens, vision };
}

/** Whether the model ties its thinking to the conversation before it. */
export function bindsThinking(modelId: string): boolean {
  return /^claude-((opus|sonnet)-5-[5-9]|fable-5-[1-9])\b/.test(modelId);
}

/** Whether the model can think between tool calls on a fixed budget. */
export function interleavesOnBudget(modelId: string): boolean {
  return !/^claude-(haiku-4-5|opus-4-6)\b/.test(modelId);
}
