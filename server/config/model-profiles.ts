import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { writeAtomically } from "../base/files.ts";
import { configHome, type Env } from "../base/home.ts";
import { errorCode, fileError, IcodeError, type Problem, toProblem } from "../base/problem.ts";
import type { Secrets } from "../base/secrets.ts";
import type { ModelDraft } from "./model-draft.ts";
import { hasPlaceholder, variablesIn } from "./placeholders.ts";
import { buildProfile, findUnknownKeys, type ModelProfile } from "./profile.ts";
import { normalUrl } from "./profile-schema.ts";
import { providers } from "./providers.ts";
import { ConfigFault, readYamlMap, type YamlEntry } from "./yaml-file.ts";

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
  /** The files by name, then what the environment gives. The first is the default. */
  profiles: ModelProfile[];
  skipped: SkippedProfile[];
  warnings: Problem[];
}

const PROFILE_FILE = /^([^.].*)\.ya?ml$/i;
const modelsFolder = (env: Env): string => join(configHome(env), "models");
const same = (a: string, b: string): boolean => a.normalize().toLowerCase() === b.normalize().toLowerCase();
const toEntries = (keys: Record<string, string | undefined>): Map<string, Partial<YamlEntry>> =>
  new Map(Object.entries(keys).map(([key, value]) => [key, { value }]));

export function loadModelProfiles(env: Env): LoadedProfiles {
  const profiles: ModelProfile[] = [];
  const skipped: SkippedProfile[] = [];
  const warnings: Problem[] = [];
  const skip = (names: string[], reason: string): void => {
    skipped.push({ names, isDefault: !profiles.length, reason });
    warnings.push({ code: "bad_profile", message: `Skipped ${reason}` });
  };

  const folder = modelsFolder(env);
  let files: string[] = [];
  try {
    files = readdirSync(folder).sort();
  } catch (error) {
    if (errorCode(error) !== "ENOENT") skip([], `${folder}: ${toProblem(fileError("read it", error)).message}`);
  }
  for (const file of files) {
    const id = PROFILE_FILE.exec(file)?.[1];
    if (!id) continue;
    const path = join(folder, file);
    const locate = ({ line, message }: ConfigFault): string => `${path}${line ? `, line ${line}` : ""}: ${message}.`;
    const names = [id];
    try {
      const entries = readYamlMap(path);
      names.push(...["id", "name"].map((key) => entries.get(key)?.value).filter((name) => typeof name === "string"));
      // A newer format's keys are no misspellings: its version is the thing to report.
      const unknownKeys = (entries.get("version")?.value ?? "1") === "1" ? findUnknownKeys(entries) : [];
      const profile = buildProfile(entries, { id, path, env });
      const twin = profiles.find((other) => same(other.id, profile.id));
      if (twin) throw new ConfigFault(`its id is taken by ${twin.path}. Give it another`, entries.get("id")?.line);
      profiles.push(profile);
      warnings.push(...unknownKeys.map((fault) => ({ code: "unknown_key", message: locate(fault) })));
    } catch (error) {
      if (!(error instanceof ConfigFault)) throw error;
      skip(names, locate(error));
    }
  }

  for (const id of ["anthropic", "openai"] as const) {
    const { keyVariable, baseUrlVariable, baseUrl, defaultModel } = providers[id];
    const taken = [...profiles.map((profile) => profile.id), ...skipped.flatMap(({ names }) => names)];
    if (!env[keyVariable]?.trim() || taken.some((name) => same(name, id))) continue;
    const base_url = normalUrl(env[baseUrlVariable]?.trim() || baseUrl);
    // OpenAI's newer models call tools only through Responses, which most other services lack.
    const api_style = id === "openai" && base_url === baseUrl ? "responses" : undefined;
    const keys = toEntries({ name: defaultModel, provider: id, base_url, api_style });
    if (base_url) profiles.push(buildProfile(keys, { id, env }));
    else skip([id, defaultModel], `${baseUrlVariable}: it must be a plain http:// or https:// address.`);
  }
  return { profiles, skipped, warnings };
}

/** The profile with that id or name, else the default. If that one is broken, no other takes its place. */
export function pickModel(
  profiles: readonly ModelProfile[],
  wanted?: string,
  skipped: readonly SkippedProfile[] = [],
): ModelProfile | undefined {
  const byId = wanted === undefined ? undefined : profiles.find(({ id }) => same(id, wanted));
  if (byId) return byId;
  const broken = skipped.find(({ names, isDefault }) =>
    wanted === undefined ? isDefault : names.some((name) => same(name, wanted)),
  );
  if (broken) {
    const which = wanted === undefined ? "The default model profile" : `The model profile "${wanted}"`;
    const otherwise = profiles.length ? "Fix it, or pick another with -m" : "Fix or remove it";
    throw new IcodeError("bad_profile", `${which} is broken. ${otherwise}. ${broken.reason}`);
  }
  if (wanted === undefined) return profiles[0];

  const named = profiles.filter(({ name }) => same(name, wanted));
  if (named.length === 1) return named[0];
  const ids = (list: readonly ModelProfile[]): string => list.map(({ id }) => id).join(", ");
  if (named.length) {
    throw new IcodeError("model_ambiguous", `Several model profiles are named "${wanted}". Use an id: ${ids(named)}.`);
  }
  const next = profiles.length ? `Use one of: ${ids(profiles)}.` : "Run icode without naming one to set one up.";
  const faults = skipped.map(({ reason }) => `Skipped ${reason}`).join(" ");
  throw new IcodeError("model_not_found", `There is no model profile "${wanted}". ${next}`, faults || undefined);
}

/** Saves a new profile, under an id that no other has. */
export function saveModelDraft(env: Env, draft: ModelDraft): ModelProfile {
  const provider = providers[draft.provider];
  const modelId = draft.modelId.trim();
  const label = modelId || provider.defaultModel;
  const stem =
    label
      .toLowerCase()
      .match(/[a-z\d]+(\.\d+)*/g)
      ?.join("-")
      .slice(0, 64) ?? "model";
  const { profiles, skipped } = loadModelProfiles(env);
  const taken = [...profiles.flatMap(({ id, name }) => [id, name]), ...skipped.flatMap(({ names }) => names)];
  const pathOf = (id: string): string => join(modelsFolder(env), `${id}.yaml`);
  let [id, name] = [stem, label];
  for (let n = 2; existsSync(pathOf(id)) || taken.some((other) => same(other, id) || same(other, name)); n++) {
    [id, name] = [`${stem}-${n}`, `${label} (${n})`];
  }

  const keys = {
    name,
    provider: draft.provider === "openai" ? undefined : draft.provider,
    api_style: draft.apiStyle === "responses" && provider.formats.includes("responses") ? draft.apiStyle : undefined,
    model_id: modelId || undefined,
    base_url: normalUrl(draft.baseUrl) === provider.baseUrl ? undefined : draft.baseUrl.trim() || undefined,
    api_key: draft.apiKey.trim() || undefined,
  };
  const path = pathOf(id);
  try {
    const profile = buildProfile(toEntries(keys), { id, path, env });
    writeAtomically(path, stringify({ version: 1, ...keys }, { lineWidth: 0 }), { mode: 0o600 });
    return profile;
  } catch (error) {
    if (error instanceof ConfigFault)
      throw new IcodeError("bad_profile", `Could not save the model: ${error.message}.`);
    throw fileError(`save ${path}`, error);
  }
}

/** Registers every key that is known without running a command, whether or not its profile is in use. */
export function registerSecrets(profiles: readonly ModelProfile[], env: Env, secrets: Secrets): void {
  for (const { keyVariable } of Object.values(providers)) secrets.add(env[keyVariable]?.trim());
  for (const { apiKey, headers, chatOptions } of profiles) {
    const credentials = Object.entries({ ...headers, ...chatOptions.headers })
      .filter(([name]) => /auth|key|token|secret|cookie/i.test(name))
      .map(([, value]) => value.replace(/^(Bearer|Basic) +/i, ""));
    for (const value of [apiKey, ...credentials]) if (!hasPlaceholder(value)) secrets.add(value);
    for (const name of variablesIn(JSON.stringify([apiKey, Object.values(headers), chatOptions]))) {
      secrets.add(env[name]?.trim());
    }
  }
}
