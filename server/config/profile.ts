import type { Env } from "../base/home.ts";
import { modelFacts } from "./catalogue.ts";
import { type ChatOptions, readChatOptions } from "./chat-options.ts";
import { ConfigFault } from "./config-file.ts";
import type { Connection } from "./models-json.ts";
import { type PresetId, presets } from "./presets.ts";
import { normalUrl, type ProfileFields, profileKeys, profileSchema } from "./profile-schema.ts";
import { type ProviderId, providers, type Quirks, type WireFormat } from "./providers.ts";
import type { YamlEntry } from "./yaml-file.ts";

export interface ModelProfile {
  id: string;
  name: string;
  /** Undefined for a profile that comes from the environment alone. */
  path: string | undefined;
  provider: ProviderId;
  preset: PresetId | undefined;
  apiStyle: WireFormat;
  quirks: Quirks;
  modelId: string;
  baseUrl: string;
  /** Empty: none is sent. This, `headers` and `chatOptions` may hold placeholders. */
  apiKey: string;
  /** A shell command whose output takes the place of `apiKey`. */
  keyCommand: string | undefined;
  headers: Record<string, string>;
  chatOptions: ChatOptions;
  maxContextTokens: number;
  maxOutputTokens: number;
  connectTimeoutMs: number;
  readTimeoutMs: number;
  verifySsl: boolean;
  bypassProxy: boolean;
  stream: boolean;
  streamRequiresFinishReason: boolean;
  thinkingBlockBinding: ProfileFields["thinking_block_binding"];
  autoInterleavedThinking: boolean;
  vision: boolean;
}

export type ProfileEntries = ReadonlyMap<string, Partial<YamlEntry>>;

export interface ProfileSource {
  id: string;
  path?: string;
  env: Env;
  /** The window of a model that neither the profile nor the catalogue gives one for. */
  fallbackWindow?: number;
  /** What models.json says about a built-in provider. Throws a `ConfigFault` if that cannot be known. */
  overrideOf?(provider: ProviderId): Connection | undefined;
}

/** Keys that come from no YAML file. */
export function toEntries(keys: Record<string, unknown>): ProfileEntries {
  const asTyped = (value: unknown): unknown => (/^(number|boolean)$/.test(typeof value) ? String(value) : value);
  return new Map(Object.entries(keys).map(([key, value]) => [key, { value: asTyped(value) }]));
}

/** Checks a profile's keys and fills in what they leave out. Throws a `ConfigFault`. */
export function buildProfile(
  entries: ProfileEntries,
  { id, path, env, fallbackWindow = 128_000, overrideOf }: ProfileSource,
): ModelProfile {
  const parsed = profileSchema.safeParse(Object.fromEntries([...entries].map(([key, { value }]) => [key, value])));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw ConfigFault.quoting(`${issue?.path.join(".")} ${issue?.message}`, entries.get(String(issue?.path[0]))?.line);
  }
  const fields = parsed.data;
  const provider = providers[fields.provider];
  const preset = fields.preset && presets[fields.preset];
  const override = fields.base_url || preset ? undefined : overrideOf?.(fields.provider);
  // A profile that comes from the environment alone goes where that says.
  const usual = (!path && normalUrl(env[provider.baseUrlVariable])) || (preset ?? provider).baseUrl;
  const baseUrl = fields.base_url ?? override?.baseUrl ?? usual;
  const isOwn = baseUrl === provider.baseUrl;
  const standsIn = baseUrl === normalUrl(env[provider.baseUrlVariable]) || override !== undefined;
  if (!fields.model_id && !isOwn && !standsIn) throw new ConfigFault("model_id is missing. Add it");
  const modelId = fields.model_id ?? provider.defaultModel;
  const facts = modelFacts(modelId);
  const chatOptions = readChatOptions(fields.chat_options, entries.get("chat_options")?.line);
  const headerNames = Object.keys({ ...fields.http_headers, ...chatOptions.headers });
  const hasAuthHeader = headerNames.some((name) => /^(authorization|x-api-key)$/i.test(name));
  const usesProviderKey = isOwn || (standsIn && env[provider.keyVariable]?.trim());
  const keyVariable = baseUrl === preset?.baseUrl ? preset.keyVariable : usesProviderKey && provider.keyVariable;
  return {
    id: fields.id ?? id,
    name: fields.name,
    path,
    provider: fields.provider,
    preset: fields.preset,
    apiStyle: provider.formats.includes(fields.api_style) ? fields.api_style : provider.formats[0],
    quirks: isOwn ? provider.quirks.own : { ...provider.quirks.elsewhere, ...(preset?.quirks ?? quirksAt(baseUrl)) },
    modelId,
    baseUrl,
    keyCommand: fields.api_key ? undefined : override?.keyCommand,
    apiKey: fields.api_key ?? override?.apiKey ?? (keyVariable && !hasAuthHeader ? `{{${keyVariable}}}` : ""),
    headers: fields.http_headers,
    chatOptions,
    maxContextTokens: fields.max_context_tokens ?? override?.contextTokens ?? facts.contextTokens ?? fallbackWindow,
    maxOutputTokens: fields.max_output_tokens ?? facts.outputTokens,
    connectTimeoutMs: Math.ceil(fields.http_connect_timeout * 1000),
    readTimeoutMs: Math.ceil(fields.http_read_timeout * 1000),
    verifySsl: fields.verify_ssl,
    bypassProxy: fields.bypass_proxy,
    stream: fields.stream,
    streamRequiresFinishReason: fields.stream_requires_finish_reason,
    thinkingBlockBinding: fields.thinking_block_binding,
    autoInterleavedThinking: fields.auto_interleaved_thinking,
    vision: fields.vision ?? facts.vision,
  };
}

/** A profile may give the address of a service that icode knows, without naming the service. */
function quirksAt(baseUrl: string): Partial<Quirks> | undefined {
  const { origin } = new URL(baseUrl);
  const isAt = (address: string): boolean => `${address}/`.startsWith(`${origin}/`);
  const provider = Object.values(providers).find((each) => isAt(each.baseUrl));
  if (provider) return { needsReasoning: provider.quirks.own.needsReasoning };
  return Object.values(presets).find((each) => [each.baseUrl, ...(each.otherOrigins ?? [])].some(isAt))?.quirks;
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
