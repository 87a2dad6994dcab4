import { join } from "node:path";
import { configHome, type Env } from "../base/home.ts";
import { pauses } from "../base/paced.ts";
import { IcodeError, type Problem, toProblem } from "../base/problem.ts";
import type { Secrets } from "../base/secrets.ts";
import { yamlFilesIn } from "./config-edit.ts";
import { ConfigFault, locate, sameName } from "./config-file.ts";
import { CREDENTIAL } from "./credentials.ts";
import { builtInProvider, type JsonProvider, type ModelsJson, readModelsJson } from "./models-json.ts";
import { hasPlaceholder, variablesIn } from "./placeholders.ts";
import { presets } from "./presets.ts";
import {
  buildProfile,
  findUnknownKeys,
  type ModelProfile,
  type ProfileEntries,
  type ProfileSource,
  toEntries,
} from "./profile.ts";
import { normalUrl } from "./profile-schema.ts";
import { type ProviderId, providerIds, providers } from "./providers.ts";
import { readYamlMap } from "./yaml-file.ts";

export type { ModelProfile };

/** A profile that could not be loaded. */
export interface SkippedProfile {
  /** Its id and name, as far as they could be read. */
  names: string[];
  /** Whether it comes before every profile that did load. */
  isDefault: boolean;
  /** Where and what the fault is. */
  reason: string;
}

export interface LoadedProfiles {
  /** The YAML files by name, then models.json, then what the environment gives. The first is the default. */
  profiles: ModelProfile[];
  skipped: SkippedProfile[];
  warnings: Problem[];
  /** What each file said when it was last sound. */
  lastGood: { yaml: Map<string, ProfileEntries>; json?: JsonProvider[] };
}

/** The providers whose variable alone gives a profile, the default first. */
const STARTERS: ProviderId[] = ["anthropic", "openai"];

export const modelsFolder = (env: Env): string => join(configHome(env), "models");

/** A file that has broken since `previous` keeps its last good version. `fallbackWindow` is for unknown models. */
export function loadModelProfiles(env: Env, previous?: LoadedProfiles, fallbackWindow?: number): LoadedProfiles {
  const steps = loading(env, previous, fallbackWindow);
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** The same, with keys taken between the files: for the first reading, when none has been parsed yet. */
export async function loadModelProfilesPaced(...args: Parameters<typeof loading>): Promise<LoadedProfiles> {
  const [steps, pause] = [loading(...args), pauses()];
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
    await pause();
  }
}

function* loading(env: Env, previous?: LoadedProfiles, fallbackWindow?: number): Generator<void, LoadedProfiles> {
  const loaded: LoadedProfiles = { profiles: [], skipped: [], warnings: [], lastGood: { yaml: new Map() } };
  const jsonPath = join(configHome(env), "models.json");
  const json = readJson(jsonPath, env, loaded, previous);
  const overrideOf = (provider: ProviderId): JsonProvider | undefined => {
    // It may name a gateway, and going past that would be a leak.
    const broken = json.faults.find(({ id }) => id === undefined || builtInProvider(id) === provider);
    if (broken) throw new ConfigFault(`its address may be set in ${locate(jsonPath, broken.fault).slice(0, -1)}`);
    return json.providers.find(({ builtIn }) => builtIn === provider);
  };
  const source = { env, fallbackWindow, overrideOf };
  yield* addYamlFiles(loaded, source, previous);
  addJsonModels(loaded, source, json, jsonPath);
  addBuiltIns(loaded, source, json);
  return loaded;
}

type Source = Omit<ProfileSource, "id">;

function skip({ profiles, skipped, warnings }: LoadedProfiles, names: string[], reason: string): void {
  skipped.push({ names, isDefault: !profiles.length, reason });
  warnings.push({ code: "bad_profile", message: `Skipped ${reason}` });
}

function warnOfKept({ warnings }: LoadedProfiles, path: string, fault: ConfigFault): void {
  warnings.push({ code: "bad_profile", message: `${locate(path, fault)} Its last good version is still in use.` });
}

function faultOf(step: () => void): ConfigFault | undefined {
  try {
    step();
    return undefined;
  } catch (error) {
    if (error instanceof ConfigFault) return error;
    throw error;
  }
}

/** The faults that are left are those with no good version to fall back on. */
function readJson(path: string, env: Env, loaded: LoadedProfiles, previous?: LoadedProfiles): ModelsJson {
  const json = readModelsJson(path, env);
  const before = previous?.lastGood.json;
  json.faults = json.faults.filter(({ id, fault }) => {
    const kept = id === undefined ? before : before?.filter((each) => each.id === id);
    if (!kept || (id !== undefined && !kept.length)) return true;
    json.providers.push(...kept);
    warnOfKept(loaded, path, fault);
    return false;
  });
  if (json.faults.every(({ id }) => id !== undefined && !builtInProvider(id))) loaded.lastGood.json = json.providers;
  loaded.warnings.push(
    ...json.ignored.map((fault): Problem => ({ code: "unknown_key", message: locate(path, fault) })),
  );
  return json;
}

function* addYamlFiles(loaded: LoadedProfiles, source: Source, previous?: LoadedProfiles): Generator<void> {
  const folder = modelsFolder(source.env);
  let files: ReturnType<typeof yamlFilesIn> = [];
  try {
    files = yamlFilesIn(folder);
  } catch (error) {
    skip(loaded, [], `${folder}: ${toProblem(error).message}`);
  }
  for (const { path, stem: id } of files) {
    yield;
    const names = [id];
    const add = (entries: ProfileEntries): void => {
      const profile = buildProfile(entries, { ...source, id, path });
      const twin = loaded.profiles.find((other) => sameName(other.id, profile.id));
      if (twin) throw new ConfigFault(`its id is taken by ${twin.path}. Give it another`, entries.get("id")?.line);
      loaded.profiles.push(profile);
      loaded.lastGood.yaml.set(path, entries);
    };
    const fault = faultOf(() => {
      const entries = readYamlMap(path);
      names.push(...["id", "name"].map((key) => entries.get(key)?.value).filter((name) => typeof name === "string"));
      // A newer format's keys are no misspellings: its version is the thing to report.
      const unknownKeys = (entries.get("version")?.value ?? "1") === "1" ? findUnknownKeys(entries) : [];
      add(entries);
      loaded.warnings.push(
        ...unknownKeys.map((each): Problem => ({ code: "unknown_key", message: locate(path, each) })),
      );
    });
    if (!fault) continue;
    const kept = previous?.lastGood.yaml.get(path);
    if (kept && !faultOf(() => add(kept))) warnOfKept(loaded, path, fault);
    else skip(loaded, names, locate(path, fault));
  }
}

function addJsonModels(loaded: LoadedProfiles, source: Source, json: ModelsJson, path: string): void {
  for (const { id, fault } of json.faults) skip(loaded, id === undefined ? [] : [id], locate(path, fault));
  const taken = new Set(loaded.profiles.map(({ id }) => id.toLowerCase()));
  for (const { id: providerId, builtIn, models, keyCommand, ...provider } of json.providers) {
    for (const { id: modelId, name, vision, contextTokens = provider.contextTokens } of models) {
      const id = `${providerId}/${modelId}`;
      const keys = { name, vision, model_id: modelId, max_context_tokens: contextTokens, provider: builtIn };
      const own = builtIn
        ? { api_style: defaultStyle(builtIn, provider.baseUrl) }
        : { base_url: provider.baseUrl, api_key: provider.apiKey };
      const fault = faultOf(() => {
        if (taken.has(id.toLowerCase())) throw new ConfigFault(`${id} is there twice. Remove one`);
        loaded.profiles.push({ ...buildProfile(toEntries({ ...keys, ...own }), { ...source, id, path }), keyCommand });
        taken.add(id.toLowerCase());
      });
      if (fault) skip(loaded, [id], locate(path, fault));
    }
  }
}

/** A key in the environment, or an override in models.json, is enough for a provider's default model. */
function addBuiltIns(loaded: LoadedProfiles, source: Source, json: ModelsJson): void {
  const { env } = source;
  const overrideOf = (id: ProviderId): JsonProvider | undefined => json.providers.find(({ builtIn }) => builtIn === id);
  const hasKey = (id: ProviderId): unknown =>
    overrideOf(id)?.apiKey ||
    overrideOf(id)?.keyCommand ||
    ((overrideOf(id) || STARTERS.includes(id)) && env[providers[id].keyVariable]?.trim());
  const order = [...new Set([...STARTERS, ...providerIds])];
  // A gateway may hold the key itself.
  for (const id of new Set([...order.filter(hasKey), ...order.filter((each) => overrideOf(each)?.baseUrl)])) {
    const { baseUrlVariable, defaultModel } = providers[id];
    const taken = [...loaded.profiles.map((profile) => profile.id), ...loaded.skipped.flatMap(({ names }) => names)];
    if (overrideOf(id)?.models.length || taken.some((name) => sameName(name, id))) continue;
    const address = overrideOf(id)?.baseUrl ?? (env[baseUrlVariable]?.trim() || undefined);
    if (address && !normalUrl(address)) {
      skip(loaded, [id, defaultModel], `${baseUrlVariable}: it must be a plain http:// or https:// address.`);
      continue;
    }
    const keys = toEntries({ name: defaultModel, provider: id, api_style: defaultStyle(id, address) });
    const fault = faultOf(() => loaded.profiles.push(buildProfile(keys, { ...source, id })));
    if (fault) skip(loaded, [id, defaultModel], locate(id, fault));
  }
}

/** OpenAI's newer models call tools only through Responses, which most other services lack. */
function defaultStyle(provider: ProviderId, address = providers[provider].baseUrl): string | undefined {
  return provider === "openai" && normalUrl(address) === providers.openai.baseUrl ? "responses" : undefined;
}

/** The profile with that id, name or model, else the default. If that one is broken, no other takes its place. */
export function pickModel(
  profiles: readonly ModelProfile[],
  wanted?: string,
  skipped: readonly SkippedProfile[] = [],
): ModelProfile | undefined {
  const byId = wanted === undefined ? undefined : profiles.find(({ id }) => sameName(id, wanted));
  if (byId) return byId;
  const broken = skipped.find(({ names, isDefault }) =>
    wanted === undefined
      ? isDefault
      : names.some((name) => [wanted, wanted.split("/")[0] ?? ""].some((each) => sameName(name, each))),
  );
  if (broken) {
    const which = wanted === undefined ? "The default model profile" : `The model profile "${wanted}"`;
    const otherwise = profiles.length ? "Fix it, or pick another with -m" : "Fix or remove it";
    throw new IcodeError("bad_profile", `${which} is broken. ${otherwise}. ${broken.reason}`);
  }
  if (wanted === undefined) return profiles[0];

  const byName = profiles.filter(({ name }) => sameName(name, wanted));
  const named = byName.length ? byName : profiles.filter(({ modelId }) => sameName(modelId, wanted));
  if (named.length === 1) return named[0];
  const ids = (list: readonly ModelProfile[]): string => list.map(({ id }) => id).join(", ");
  if (named.length) {
    throw new IcodeError("model_ambiguous", `Several model profiles are named "${wanted}". Use an id: ${ids(named)}.`);
  }
  const next = profiles.length ? `Use one of: ${ids(profiles)}.` : "Run icode without naming one to set one up.";
  const provider = providerIds.find((id) => STARTERS.includes(id) && sameName(id, wanted));
  const unset = provider ? `, since ${providers[provider].keyVariable} is not set` : "";
  const faults = skipped.map(({ reason }) => `Skipped ${reason}`).join(" ");
  throw new IcodeError(
    "model_not_found",
    `There is no model profile "${wanted}"${unset}. ${next}`,
    faults || undefined,
  );
}

/** Registers every key that is known without running a command, whether or not its profile is in use. */
export function registerSecrets(profiles: readonly ModelProfile[], env: Env, secrets: Secrets): void {
  for (const { keyVariable } of [...Object.values(providers), ...Object.values(presets)]) {
    if (keyVariable) secrets.add(env[keyVariable]?.trim());
  }
  for (const { apiKey, headers, chatOptions } of profiles) {
    const credentials = Object.entries({ ...headers, ...chatOptions.headers })
      .filter(([name]) => CREDENTIAL.test(name))
      .map(([, value]) => value.replace(/^(Bearer|Basic) +/i, ""));
    for (const value of [apiKey, ...credentials]) if (!hasPlaceholder(value)) secrets.add(value);
    for (const name of variablesIn(JSON.stringify([apiKey, Object.values(headers), chatOptions]))) {
      secrets.add(env[name]?.trim());
    }
  }
}
