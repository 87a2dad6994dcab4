import { existsSync, realpathSync } from "node:fs";
import { isMap, Scalar, YAMLMap } from "yaml";
import { writeAtomically } from "../base/files.ts";
import type { Env } from "../base/home.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import { ConfigFault, locate, readConfigText } from "./config-file.ts";
import { type Setting, type SettingKey, type Settings, settingTable } from "./setting-table.ts";
import { type Layer, settingsPath } from "./settings.ts";
import { entriesOf, keyName, parseYaml, type YamlEntry, type YamlFile } from "./yaml-file.ts";

const VERSION = 1;
const table = new Map<string, Setting<unknown>>(Object.entries(settingTable));
const keysUnder = (group: string): string[] => [...table.keys()].filter((key) => key.startsWith(`${group}.`));

/** Every value by its dotted key, whether the file nests it or writes the dots out. */
function* leaves(map: unknown, file: YamlFile, prefix = ""): Generator<[string, YamlEntry]> {
  for (const [name, entry] of entriesOf(map, file)) {
    if (isMap(entry.node) && keysUnder(prefix + name).length) yield* leaves(entry.node, file, `${prefix}${name}.`);
    else yield [prefix + name, entry];
  }
}

function leavesOf(file: YamlFile): Map<string, YamlEntry> {
  const { contents } = file.document;
  const all = new Map<string, YamlEntry>();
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

/** Changes one line of the user's file. Comments and everything else stay, and a broken file is left alone. */
export function saveSetting<Key extends SettingKey>(env: Env, key: Key, value: Settings[Key]): void {
  const path = settingsPath(env);
  try {
    const exists = existsSync(path);
    const file = parseYaml(exists ? readConfigText(path) : `version: ${VERSION}\n`);
    const present = leavesOf(file).get(key)?.node;
    if (present instanceof Scalar) Object.assign(present, { value, source: undefined, type: undefined });
    else {
      const root = isMap(file.document.contents) ? file.document.contents : new YAMLMap();
      Object.assign(file.document, { contents: root });
      setNested(root, key.split("."), value);
    }
    writeAtomically(exists ? realpathSync(path) : path, file.document.toString({ lineWidth: 0 }), { mode: 0o600 });
  } catch (error) {
    if (error instanceof ConfigFault)
      throw new IcodeError("bad_setting", `${key} was not saved. ${locate(path, error)}`);
    throw fileError(`save ${key} in ${path}`, error);
  }
}

function setNested(map: YAMLMap, [name, ...rest]: string[], value: unknown): void {
  const pair = map.items.find(({ key }) => keyName(key) === name);
  const inner = rest.length ? (isMap(pair?.value) ? pair.value : new YAMLMap()) : undefined;
  if (pair) pair.value = inner ?? value;
  else map.set(name, inner ?? value);
  if (inner) setNested(inner, rest, value);
}
