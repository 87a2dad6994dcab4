export interface ModelFacts {
  contextTokens: number;
  outputTokens: number;
  vision: boolean;
}

// The first match wins.
const known: [id: RegExp, contextTokens: number, outputTokens: number, vision: boolean][] = [
  [/^claude-(haiku|opus)-4-5\b/, 200_000, 64_000, true],
  [/^claude-((opus|sonnet)-4-[678]|(opus|sonnet|haiku|fable)-5)\b/, 1_000_000, 128_000, true],
  [/^gpt-5\.[1-6](?!.*-chat)\b/, 272_000, 128_000, true],
  [/^gpt-4\.1\b/, 1_047_576, 32_768, true],
  [/^gpt-4o(-mini)?$/, 128_000, 16_384, true],
  [/^deepseek-v4-pro$/, 1_000_000, 384_000, false],
  [/^glm-5\.3$/, 1_000_000, 131_072, false],
];

/** A model's own limits, or cautious ones if it is not known. */
export function modelFacts(modelId: string): ModelFacts {
  const [, contextTokens = 128_000, outputTokens = 16_000, vision = false] =
    known.find(([id]) => id.test(modelId)) ?? [];
  return { contextTokens, outputTokens, vision };
}
