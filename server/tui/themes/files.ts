import { isMap } from "yaml";
import { fileError } from "../../base/problem.ts";
import { replaceFile, yamlFilesIn } from "../../config/config-edit.ts";
import { ConfigFault, locate, readConfigText, sameName } from "../../config/config-file.ts";
import { flag } from "../../config/setting-kinds.ts";
import { editYaml } from "../../config/yaml-edit.ts";
import { entriesOf, parseYaml } from "../../config/yaml-file.ts";
import { faults as loaderFaults } from "../words/faults.ts";
import { themes } from "../words/themes.ts";
import { AUTO, isBuiltIn } from "./built-in.ts";
import { ColourFault, derive } from "./derive.ts";
import { type ColourKey, FIELDS, isVariable, type OwnTheme, type Source } from "./source.ts";

const VERSION = 1;
// To YAML a bare #rrggbb is a comment, which is never what its author meant.
const BARE_HEX = /^([ \t]*[\w-]+:[ \t]+)(#(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})(?: +[\d.]+%)?)(?=[ \t]*$|[ \t]+#)/gim;
const MOST_UNKNOWN_NAMED = 5;

const quoted = (text: string): string => text.replace(BARE_HEX, '$1"$2"');

/** Why a theme cannot have this name, if it cannot. */
export function nameFault(name: string): string | undefined {
  if (!/^[a-z\d][\w.-]*$/i.test(name)) return themes.faults.badName;
  return isBuiltIn(name.toLowerCase()) || sameName(name, AUTO) ? themes.faults.builtInName : undefined;
}

/** Throws a `ConfigFault`. */
function readTheme(path: string, name: string, warn: (message: string) => void): OwnTheme {
  const { faults } = themes;
  const fault = nameFault(name);
  if (fault) throw ConfigFault.quoting(fault);
  const text = readConfigText(path);
  const file = parseYaml(quoted(text));
  const source: Source = { colours: {} };
  const lines = new Map<string, number>();
  const unknown: string[] = [];
  const take = (key: ColourKey, value: unknown, line: number): void => {
    if (typeof value !== "string") throw ConfigFault.quoting(`${key} ${faults.notColour}`, line);
    source.colours[key] = value;
    lines.set(key, line);
  };
  for (const [key, { value, line, node }] of entriesOf(file.document.contents, file)) {
    const field = FIELDS.find((each) => each === key);
    if (field) take(field, value, line);
    else if (key === "version") {
      if (value !== `${VERSION}`) throw ConfigFault.quoting(faults.version(VERSION), line);
    } else if (key === "dark" || key === "ansi") {
      source[key] = flag.parse(value);
      if (source[key] === undefined) throw ConfigFault.quoting(faults.notFlag(key), line);
    } else if (key !== "variables") throw ConfigFault.quoting(faults.unknownField(key, FIELDS.join(", ")), line);
    else if (isMap(node)) {
      for (const [snake, entry] of entriesOf(node, file)) {
        const variable = snake.replaceAll("_", "-");
        if (isVariable(variable)) take(variable, entry.value, entry.line);
        else unknown.push(variable);
      }
    } else if (value !== undefined) throw ConfigFault.quoting(faults.notMap, line);
  }
  try {
    const design = derive(name, source);
    if (unknown.length) warn(themes.unknownVariables(path, unknown.slice(0, MOST_UNKNOWN_NAMED).join(", ")));
    return { ...design, path, text, source };
  } catch (error) {
    throw error instanceof ColourFault ? ConfigFault.quoting(error.message, lines.get(error.key)) : error;
  }
}

/** The themes in a folder, or just the one named `only`. One whose file has broken stays as it is in `previous`. */
export function readThemes(
  folder: string,
  previous: readonly OwnTheme[],
  only?: string,
): { own: OwnTheme[]; warnings: string[] } {
  const own = new Map<string, OwnTheme>();
  const warnings: string[] = [];
  for (const { path, stem } of yamlFilesIn(folder)) {
    if (only !== undefined && !sameName(stem, only)) continue;
    const key = stem.toLowerCase();
    try {
      const twin = own.get(key);
      if (twin) throw ConfigFault.quoting(themes.faults.twin(twin.path));
      own.set(
        key,
        readTheme(path, stem, (message) => warnings.push(message)),
      );
    } catch (error) {
      if (!(error instanceof ConfigFault)) throw error;
      const kept = own.has(key) ? undefined : previous.find((theme) => theme.path === path);
      if (kept) own.set(key, kept);
      warnings.push(`${loaderFaults.inFile(locate(path, error))} ${kept ? themes.keptLastGood : themes.skipped}`);
    }
  }
  return { own: [...own.values()], warnings };
}

function asData({ dark, ansi, colours }: Source): object {
  const set = Object.entries(colours).filter(([, value]) => value);
  const variables = set.filter(([key]) => isVariable(key));
  return {
    ...{ dark, ansi },
    ...Object.fromEntries(set.filter(([key]) => !isVariable(key))),
    variables: variables.length ? Object.fromEntries(variables) : undefined,
  };
}

/** Writes a new file, or changes in `before`'s just the lines that differ. */
export function writeTheme(path: string, source: Source, before?: OwnTheme): void {
  try {
    const text = quoted(before?.text ?? `version: ${VERSION}\n`);
    replaceFile(path, before?.text, editYaml(text, before ? asData(before.source) : {}, asData(source)));
  } catch (error) {
    throw fileError(`save ${path}`, error);
  }
}
