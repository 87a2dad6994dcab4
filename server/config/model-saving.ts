import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { writeAtomically } from "../base/files.ts";
import type { Env } from "../base/home.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import { ConfigFault, locate, readConfigText, sameName } from "./config-file.ts";
import type { ModelDraft } from "./model-draft.ts";
import { loadModelProfiles, modelsFolder, pickModel } from "./model-profiles.ts";
import { type Connection, sameKey } from "./models-json.ts";
import { presets } from "./presets.ts";
import { buildProfile, type ModelProfile, toEntries } from "./profile.ts";
import { normalUrl } from "./profile-schema.ts";
import { type ProviderId, providers } from "./providers.ts";
import { editYaml } from "./yaml-edit.ts";

const PRIVATE = { mode: 0o600 };
const WINDOW_KEY = "max_context_tokens";

/** The keys of a draft's profile, without those that are defaults. */
function draftKeys(draft: ModelDraft): Record<string, unknown> {
  const provider = providers[draft.provider];
  const { baseUrl } = draft.preset ? presets[draft.preset] : provider;
  return {
    provider: draft.provider === "openai" ? undefined : draft.provider,
    preset: draft.preset,
    api_style: draft.apiStyle === "responses" && provider.formats.includes("responses") ? draft.apiStyle : undefined,
    model_id: draft.modelId.trim() || undefined,
    base_url: normalUrl(draft.baseUrl) === baseUrl ? undefined : draft.baseUrl.trim() || undefined,
    api_key: draft.apiKey.trim() || undefined,
    max_context_tokens: draft.contextTokens,
    max_output_tokens: draft.outputTokens,
    vision: draft.vision,
  };
}

/** The profile that a file with these keys would make. Nothing is written. Throws a `ConfigFault`. */
export function previewKeys(env: Env, keys: Record<string, unknown>): ModelProfile {
  const overrideOf = (provider: ProviderId): Connection | undefined =>
    loadModelProfiles(env).lastGood.json?.find(({ builtIn }) => builtIn === provider);
  return buildProfile(toEntries(keys), { id: "new", path: pathOf(env, "new"), env, overrideOf });
}

/** The same for a draft, which may name no model yet. */
export function previewDraft(env: Env, draft: ModelDraft): ModelProfile {
  const keys = { name: "new", ...draftKeys(draft), model_id: draft.modelId || "new" };
  return saving(pathOf(env, "new"), () => previewKeys(env, keys));
}

/** A file's name for a profile. */
export function stemOf(label: string): string {
  const parts = label.toLowerCase().match(/[a-z\d]+(\.\d+)*/g);
  return parts?.join("-").slice(0, 64) ?? "model";
}

/** Saves a new profile, under an id that no other has. */
export function saveModelDraft(env: Env, draft: ModelDraft): ModelProfile {
  const label = draft.modelId.trim() || providers[draft.provider].defaultModel;
  const stem = stemOf(label);
  const { profiles, skipped } = loadModelProfiles(env);
  const taken = [...profiles.flatMap(({ id, name }) => [id, name]), ...skipped.flatMap(({ names }) => names)];
  let [id, name] = [stem, label];
  for (
    let n = 2;
    existsSync(pathOf(env, id)) || taken.some((other) => sameName(other, id) || sameName(other, name));
    n++
  ) {
    [id, name] = [`${stem}-${n}`, `${label} (${n})`];
  }
  return saving(pathOf(env, id), () => writeProfile(env, id, { name, ...draftKeys(draft) }));
}

/** Changes a profile's window where the profile is written down, and returns it as it now loads. */
export function setContextWindow(env: Env, profile: ModelProfile, tokens: number): ModelProfile {
  const { id, name, path, provider, apiStyle, baseUrl } = profile;
  saving(path ?? pathOf(env, id), () => {
    if (path) {
      const text = readConfigText(path);
      const changed = path.endsWith(".json")
        ? withJsonWindow(text, id, tokens)
        : editYaml(text, {}, { [WINDOW_KEY]: tokens });
      return writeAtomically(realpathSync(path), changed, PRIVATE);
    }
    const base_url = baseUrl === normalUrl(env[providers[provider].baseUrlVariable]) ? baseUrl : undefined;
    const api_style = apiStyle === "responses" ? apiStyle : undefined;
    writeProfile(env, id, { name, provider, api_style, base_url, [WINDOW_KEY]: tokens });
  });
  const { profiles, skipped } = loadModelProfiles(env);
  return pickModel(profiles, id, skipped) ?? profile;
}

const pathOf = (env: Env, id: string): string => join(modelsFolder(env), `${id}.yaml`);

function saving<Result>(path: string, save: () => Result): Result {
  try {
    return save();
  } catch (error) {
    if (error instanceof ConfigFault) throw new IcodeError("bad_profile", `Could not save ${locate(path, error)}`);
    throw fileError(`save ${path}`, error);
  }
}

function writeProfile(env: Env, id: string, keys: Record<string, unknown>): ModelProfile {
  const path = pathOf(env, id);
  const profile = buildProfile(toEntries(keys), { id, path, env });
  writeAtomically(path, stringify({ version: 1, ...keys }, { lineWidth: 0 }), PRIVATE);
  return profile;
}

function withJsonWindow(text: string, id: string, tokens: number): string {
  const field = (object: Record<string, unknown>, name: string): string =>
    Object.keys(object).find((key) => sameKey(key, name)) ?? name;
  const file = JSON.parse(text);
  for (const [providerId, provider] of Object.entries<Record<string, unknown[]>>(file[field(file, "providers")])) {
    const models = provider[field(provider, "models")] ?? [];
    for (const [index, each] of models.entries()) {
      const model = (typeof each === "string" ? { id: each } : each) as Record<string, unknown>;
      if (`${providerId.trim()}/${String(model[field(model, "id")]).trim()}` !== id) continue;
      models[index] = { ...model, [field(model, "contextWindow")]: tokens };
      return `${JSON.stringify(file, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
    }
  }
  throw new ConfigFault(`it no longer lists ${id}. Use /reload`);
}
