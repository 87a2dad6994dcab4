import type { ProblemCode } from "../../base/problem-codes.ts";
import type { ModelProfile } from "../../config/profile.ts";
import { providers } from "../../config/providers.ts";

/** `code`, the cause and the next step, and whether trying again may help. */
export type Verdict = [code: ProblemCode, message: string, transient?: boolean];

export const proxyLogin: Verdict = [
  "proxy_auth",
  "The proxy requires authentication. Put the user name and password in its address: http://user:password@host:port.",
];

// What the same keys are called in models.json.
const jsonKeys = {
  base_url: "baseUrl",
  api_key: "apiKey",
  model_id: "the model's id",
  max_context_tokens: "contextWindow",
};
const isJson = ({ path }: ModelProfile): boolean => Boolean(path?.endsWith(".json"));

/** Where to put a key that only a YAML profile has. */
export function fileOf(profile: ModelProfile): string {
  return isJson(profile) ? "a YAML model profile" : (profile.path ?? "a model profile");
}

export function keyIn(profile: ModelProfile, key: keyof typeof jsonKeys): string {
  return isJson(profile) ? `${jsonKeys[key]} in ${profile.path}` : `${key} in ${fileOf(profile)}`;
}

export function addressOf(profile: ModelProfile): string {
  const { path, provider } = profile;
  return path ? keyIn(profile, "base_url") : `${providers[provider].baseUrlVariable} or models.json`;
}
