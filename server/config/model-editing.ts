import { join } from "node:path";
import type { Env } from "../base/home.ts";
import { freeName, replaceFile, yamlFilesIn } from "./config-edit.ts";
import { ConfigFault, sameName } from "./config-file.ts";
import { type FormData, fromForm, toForm } from "./form-data.ts";
import { loadModelProfiles, modelsFolder } from "./model-profiles.ts";
import { previewKeys, stemOf } from "./model-saving.ts";
import { buildProfile, findUnknownKeys, type ModelProfile } from "./profile.ts";
import { openProfileFile, type ProfileFile, profileText } from "./profile-file.ts";
import { profileSchema } from "./profile-schema.ts";
import { providers } from "./providers.ts";
import { loadSettings } from "./settings.ts";
import { ownSetting, saveSetting } from "./settings-file.ts";
import { type Shape, shapeOf } from "./shape.ts";
import { entriesOf, parseYaml } from "./yaml-file.ts";

export const modelShape: Shape = shapeOf(profileSchema);
/** The settings that name a model profile. */
export const modelSettings = ["model.profile.active", "model.role.approval_judge", "model.role.session_title"] as const;

export interface ModelFile extends ProfileFile {
  /** Unset: it is new. */
  id?: string;
  /** As it loads, if it does. */
  profile?: ModelProfile;
}

/** Every profile, sound or not. One from the environment gets a file when it is saved; one in models.json never does. */
export function openModelFiles(env: Env): ModelFile[] {
  const { profiles } = loadModelProfiles(env);
  const files = yamlFilesIn(modelsFolder(env)).map(({ path, stem }): ModelFile => {
    const profile = profiles.find((each) => each.path === path);
    return { ...openProfileFile(path, modelShape), id: profile?.id ?? stem, profile };
  });
  const others = profiles.filter((profile) => !files.some((file) => file.profile === profile));
  return [
    ...files,
    ...others.map((profile) => ({ id: profile.id, profile, path: profile.path, data: dataOf(profile) })),
  ];
}

function dataOf(profile: ModelProfile): FormData {
  const { name, provider, apiStyle, modelId, baseUrl, apiKey, keyCommand, path } = profile;
  const usual = providers[provider];
  const key = keyCommand ? `{{!${keyCommand}}}` : apiKey;
  return toForm(modelShape, {
    ...{ name, provider, model_id: modelId },
    api_style: apiStyle === "responses" ? apiStyle : undefined,
    base_url: baseUrl === usual.baseUrl ? undefined : baseUrl,
    api_key: key === `{{${usual.keyVariable}}}` ? undefined : key,
    ...(path && { max_context_tokens: profile.maxContextTokens, vision: profile.vision }),
  }) as FormData;
}

/** The profile that the form would make. Throws a `ConfigFault`. */
export function checkModel(env: Env, file: ModelFile): ModelProfile {
  const keys = fromForm(modelShape, file.data) as FormData | undefined;
  const name = String(keys?.name ?? "");
  if (!name) throw new ConfigFault("name cannot be empty");
  const { profiles } = loadModelProfiles(env);
  const isTaken = profiles.some((other) => other.id !== file.id && sameName(other.name, name));
  if (isTaken && !sameName(name, file.profile?.name ?? "")) throw new ConfigFault("name is taken by another profile");
  return previewKeys(env, keys ?? {});
}

/** Gives the profile's id. The default model stays the one that it was. */
export async function saveModel(env: Env, file: ModelFile): Promise<string> {
  const { name } = checkModel(env, file);
  const { profiles, skipped } = loadModelProfiles(env);
  const stems = yamlFilesIn(modelsFolder(env)).map(({ stem }) => stem);
  const taken = [
    ...stems,
    ...profiles.flatMap((each) => [each.id, each.name]),
    ...skipped.flatMap(({ names }) => names),
  ];
  const id = file.id ?? freeName(stemOf(name), taken, "-");
  const path = file.path ?? join(modelsFolder(env), `${id}.yaml`);
  const text = profileText(file, modelShape);
  const parsed = parseYaml(text);
  const entries = entriesOf(parsed.document.contents, parsed);
  findUnknownKeys(entries);
  buildProfile(entries, { id, path, env });

  const [first] = profiles;
  // The first file by name is the default, and prompts must not start going elsewhere for the sake of a name.
  const outranks = first && !file.path && first.id !== id && !(first.path?.match(/\.ya?ml$/i) && first.path < path);
  if (outranks && !(await loadSettings(env)).settings["model.profile.active"]) {
    saveSetting(env, "model.profile.active", first.id);
  }
  replaceFile(path, file.text, text);
  if (file.profile && !sameName(file.profile.name, name)) repoint(env, [file.profile.name], id);
  return id;
}

export function deleteModel(env: Env, { path, text, id = "", profile }: ModelFile): void {
  if (path) replaceFile(path, text, undefined);
  repoint(env, [id, profile?.name ?? id], undefined);
}

/** A setting that names a profile which is not there would stop icode from starting. */
function repoint(env: Env, names: string[], id: string | undefined): void {
  for (const key of modelSettings) {
    if (names.some((name) => sameName(name, ownSetting(env, key) ?? ""))) saveSetting(env, key, id);
  }
}
