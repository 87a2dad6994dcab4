import { isMap, Scalar } from "yaml";
import type { Env } from "../base/home.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import { readIfThere, replaceFile } from "./config-edit.ts";
import { ConfigFault, locate } from "./config-file.ts";
import { type Setting, type SettingKey, type Settings, settingTable } from "./setting-table.ts";
import { type Layer, settingsPath } from "./settings.ts";
import { editYaml } from "./yaml-edit.ts";
import { entriesOf, parseYaml, type YamlEntry, type YamlFile } from "./yaml-file.ts";

const VERSION = 1;
const table = new Map<string, Setting<unknown>>(Object.entries(settingTable));
const keysUnder = (group: string): string[] => [...table.keys()].filter((key) => key.startsWith(`${group}.`));

/** `names` are the keys that lead to it in the file. */
type Leaf = YamlEntry & { names: string[] };

/** Every value by its dotted key, whether the file nests it or writes the dots out. */
function* leaves(map: unknown, file: YamlFile, above: string[] = []): Generator<[string, Leaf]> {
  for (const [name, entry] of entriesOf(map, file)) {
    const names = [...above, name];
    if (isMap(entry.node) && keysUnder(names.join(".")).length) yield* leaves(entry.node, file, names);
    else yield [names.join("."), { ...entry, names }];
  }
}

function leavesOf(file: YamlFile): Map<string, Leaf> {
  const { contents } = file.document;
  const all = new Map<string, Leaf>();
  if (!contents || (contents instanceof Scalar && contents.value === null)) return all;
  for (const [key, entry] of leaves(contents, file)) {
    if (all.has(key)) throw new ConfigFault(`${key} is set twice. Remove one of them`, entry.line);
    all.set(key, entry);
  }
  const { value = `${VERSION}`, line } = all.get("version") ?? {};
  if (value !== `${VERSION}`) throw new ConfigFault(`this icode reads version ${VERSION}. Upgrade icode`, line);
  all.delete("version");
  return all;
}

/** Throws a `ConfigFault` if the file as a whole cannot be read. */
export function parseSettings(path: string, text: string, ofProject: boolean, warn: (message: string) => void): Layer {
  const layer: Layer = new Map();
  for (const [key, { value, line }] of leavesOf(parseYaml(text))) {
    const where = `${path}, line ${line}: ${key}`;
    const setting = table.get(key);
    if (value === undefined) continue;
    if (!setting) warn(`${where} is not a setting. ${advice(key)}`);
    else if (ofProject && setting.userOnly) warn(`${where} is ignored in a project. Move it to your own settings.`);
    else layer.set(key, { value, where });
  }
  return layer;
}

function advice(key: string): string {
  const lastPart = key.slice(key.lastIndexOf(".") + 1);
  const likely = [keysUnder(key), [...table.keys()].filter((other) => other.endsWith(`.${lastPart}`))].flat();
  const near = likely.length ? likely : keysUnder(key.slice(0, key.lastIndexOf(".")));
  return near.length ? `Use one of: ${near.join(", ")}.` : "Check its spelling and indentation.";
}

/** The text that the user's own file has for a setting, whatever overrides it. */
export function ownSetting(env: Env, key: SettingKey): string | undefined {
  try {
    const { value } = leavesOf(parseYaml(readIfThere(settingsPath(env)) ?? "")).get(key) ?? {};
    return typeof value === "string" ? value : undefined;
  } catch (error) {
    if (error instanceof ConfigFault) return undefined;
    throw error;
  }
}

/** Changes one line of the user's file, or with no value removes it. All else stays, and a broken file is left alone. */
export function saveSetting<Key extends SettingKey>(env: Env, key: Key, value: Settings[Key] | undefined): void {
  const path = settingsPath(env);
  try {
    const text = readIfThere(path);
    const present = leavesOf(parseYaml(text ?? "")).get(key);
    const nest = (leaf: unknown): unknown =>
      (present?.names ?? key.split(".")).reduceRight((inner, name) => ({ [name]: inner }), leaf);
    const changed = editYaml(text ?? `version: ${VERSION}\n`, nest(present && Symbol("unread")), nest(value));
    replaceFile(path, text, changed);
  } catch (error) {
    if (error instanceof ConfigFault)
      throw new IcodeError("setting_not_saved", `${key} was not saved. ${locate(path, error)}`);
    throw fileError(`save ${key} in ${path}`, error);
  }
}
