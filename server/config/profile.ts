import type { Env } from "../base/home.ts";
import { modelFacts } from "./catalogue.ts";
import { normalUrl, profileKeys, profileSchema } from "./profile-schema.ts";
import { type ProviderId, providers, type Quirks, type WireFormat } from "./providers.ts";
import { ConfigFault, type YamlEntry } from "./yaml-file.ts";

export interface ModelProfile {
  id: string;
  name: string;
  /** Undefined for a profile that comes from the environment alone. */
  path: string | undefined;
  provider: ProviderId;
  apiStyle: WireFormat;
  quirks: Quirks;
  modelId: string;
  baseUrl: string;
  /** Empty: none is sent. This, `headers` and `chatOptions` may hold placeholders. */
  apiKey: string;
  headers: Record<string, string>;
  chatOptions: Record<string, unknown>;
  maxContextTokens: number;
  maxOutputTokens: number;
  connectTimeoutMs: number;
  readTimeoutMs: number;
  verifySsl: boolean;
  bypassProxy: boolean;
  stream: boolean;
  streamRequiresFinishReason: boolean;
  vision: boolean;
}

/** Checks a profile's keys and fills in what they leave out. Throws a `ConfigFault`. */
export function buildProfile(
  entries: ReadonlyMap<string, Partial<YamlEntry>>,
  { id, path, env }: { id: string; path?: string; env: Env },
): ModelProfile {
  const parsed = profileSchema.safeParse(Object.fromEntries([...entries].map(([key, { value }]) => [key, value])));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new ConfigFault(`${issue?.path.join(".")} ${issue?.message}`, entries.get(String(issue?.path[0]))?.line);
  }
  const fields = parsed.data;
  const provider = providers[fields.provider];
  const baseUrl = fields.base_url ?? provider.baseUrl;
  const isOwn = baseUrl === provider.baseUrl;
  const isNamedByEnv = baseUrl === normalUrl(env[provider.baseUrlVariable]);
  if (!fields.model_id && !isOwn && !isNamedByEnv) throw new ConfigFault("model_id is missing. Add it");
  const modelId = fields.model_id ?? provider.defaultModel;
  const facts = modelFacts(modelId);
  const hasAuthHeader = Object.keys(fields.http_headers).some((name) => /^(authorization|x-api-key)$/i.test(name));
  const usesVariable = !hasAuthHeader && (isOwn || (isNamedByEnv && env[provider.keyVariable]?.trim()));
  return {
    id: fields.id ?? id,
    name: fields.name,
    path,
    provider: fields.provider,
    apiStyle: provider.formats.includes(fields.api_style) ? fields.api_style : provider.formats[0],
    quirks: isOwn ? provider.quirks.own : provider.quirks.elsewhere,
    modelId,
    baseUrl,
    apiKey: fields.api_key ?? (usesVariable ? `{{${provider.keyVariable}}}` : ""),
    headers: fields.http_headers,
    chatOptions: fields.chat_options,
    maxContextTokens: fields.max_context_tokens ?? facts.contextTokens,
    maxOutputTokens: fields.max_output_tokens ?? facts.outputTokens,
    connectTimeoutMs: Math.ceil(fields.http_connect_timeout * 1000),
    readTimeoutMs: Math.ceil(fields.http_read_timeout * 1000),
    verifySsl: fields.verify_ssl,
    bypassProxy: fields.bypass_proxy,
    stream: fields.stream,
    streamRequiresFinishReason: fields.stream_requires_finish_reason,
    vision: fields.vision ?? facts.vision,
  };
}

/**
 * The keys that mean nothing to icode, which are ignored. A misspelling of a key that the file lacks throws
 * instead: without its `base_url` or `provider`, a profile would send prompts and its key to another service.
 */
export function findUnknownKeys(entries: ReadonlyMap<string, YamlEntry>): ConfigFault[] {
  const absent = profileKeys.filter((key) => !entries.has(key));
  return [...entries]
    .filter(([key]) => !profileKeys.includes(key))
    .map(([key, { value, line }]) => {
      const isAddress = typeof value === "string" && /^https?:\/\//i.test(value);
      const meant = absent.find((known) => (isAddress ? known === "base_url" : resembles(key, known)));
      // A line that lost its `key:` may be a secret.
      const shown = /^\w{1,30}$/.test(key) ? key : "this";
      if (meant) throw new ConfigFault(`${shown} is not a key of a model profile. Write ${meant}, or remove it`, line);
      return new ConfigFault(`${shown} is not a key of a model profile, and is ignored`, line);
    });
}

/** Whether `typed` is a part of `known`, or differs from it in one stretch of up to two letters. */
function resembles(typed: string, known: string): boolean {
  if (`_${known}_`.includes(`_${typed}_`)) return true;
  const shorter = Math.min(typed.length, known.length);
  let start = 0;
  while (start < shorter && typed[start] === known[start]) start++;
  let end = 0;
  while (start + end < shorter && typed.at(-1 - end) === known.at(-1 - end)) end++;
  return start + end >= 3 && Math.max(typed.length, known.length) - start - end <= 2;
}
