import { lstatSync, readdirSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { Word, WordPart } from "unbash";
import { type Env, userHome } from "../../../base/home.ts";
import { attempt } from "../../../base/problem.ts";

export type Dialect = "bash" | "zsh" | "sh";

export interface Place {
  folder: string;
  env: Env;
  dialect: Dialect;
}

export interface Expansion {
  values: string[];
  /** Those of `values` that a wildcard found. */
  matched: string[];
}

const MAX_VALUES = 5000;
// Each further star in a name multiplies the time that matching can take.
const MAX_STARS = 4;
// No command can hold a NUL, so it marks the wildcards apart from quoted stars.
const STAR = "\0*";
const ANY = "\0?";

/** The arguments that the shell will make of a word. Undefined whenever that is not certain. */
export function expandWord(word: Word, place: Place): Expansion | undefined {
  // zsh's `=program`, `**`, and the flags, subscripts and modifiers of its variables.
  if (place.dialect === "zsh" && /^=.|\*\*|\$[~=^+#]|\$\w+[[:]/.test(word.text)) return undefined;
  const { pos, end, text, value } = word;
  const parts: readonly WordPart[] = word.parts ?? [{ type: "Literal", pos, end, text, value }];
  let patterns = [""];
  for (const part of parts) {
    const choices = choicesOf(part, word, place, false);
    if (!choices || patterns.length * choices.length > MAX_VALUES) return undefined;
    patterns = patterns.flatMap((start) => choices.map((choice) => start + choice));
  }
  if (/^~(\/|$)/.test(word.text)) patterns = patterns.map((pattern) => userHome(place.env) + pattern.slice(1));
  else if (word.text.startsWith("~")) return undefined;
  // Braces go first, so what they make may still vanish or become a home folder.
  if (patterns.length > 1 && patterns.some((pattern) => /^(~|$)/.test(pattern))) return undefined;

  const expansion: Expansion = { values: [], matched: [] };
  for (const pattern of patterns) {
    const found = pattern.includes("\0") ? matchFiles(pattern, place.folder) : [];
    // A file named like an option becomes one.
    if (!found || found.some((name) => name.startsWith("-"))) return undefined;
    // A bracket that matches nothing after all is left as it is, and may then name a file.
    if (found.length > 0 && word.text.includes("[") && isOnDisk(word.value, place.folder)) return undefined;
    const unmatched = patterns.length === 1 && pattern.includes(ANY) ? word.value : pattern.replaceAll("\0", "");
    expansion.values.push(...(found.length > 0 ? found : [unmatched]));
    expansion.matched.push(...found);
    if (expansion.values.length > MAX_VALUES) return undefined;
  }
  return expansion;
}

/** The word's value, if no shell would make anything else of it. */
export function literalOf({ parts = [], text, value }: Word): string | undefined {
  const isFixed = (part: WordPart): boolean =>
    part.type === "DoubleQuoted" ? part.parts.every(isFixed) : part.type === "Literal" || part.type === "SingleQuoted";
  const bare = text.replace(/\\.|'[^']*'|"(\\.|[^"\\])*"/gs, "");
  return parts.every(isFixed) && (text === "[" || !/[*?[{($`]|^=./.test(bare)) ? value : undefined;
}

function choicesOf(part: WordPart, word: Word, place: Place, quoted: boolean): string[] | undefined {
  switch (part.type) {
    case "SingleQuoted":
      return [part.value];
    case "Literal": {
      // Syntax that the parser took for plain text, but a shell might not.
      const bare = part.text.replace(/\\./gs, "");
      const doubtful = quoted
        ? /\$\[/.test(bare)
        : /[*?[]/.test(bare) || (bare.includes("{") && /,|\.\./.test(word.text));
      return doubtful && word.text !== "[" ? undefined : [part.value];
    }
    case "DoubleQuoted": {
      const pieces = part.parts.map((piece) => choicesOf(piece, word, place, true));
      return pieces.includes(undefined) ? undefined : [pieces.join("")];
    }
    case "Glob":
      if (part.kind === "star") return [STAR];
      // What a range takes in depends on the locale, so a bracket is read as any character.
      return part.kind === "question" || /^\[[\w!^.-]+\]$/.test(part.text) ? [ANY] : undefined;
    case "BraceExpansion":
      return place.dialect !== "sh" && /^\{[\w./-]*(,[\w./-]*)+\}$/.test(part.text)
        ? part.text.slice(1, -1).split(",")
        : undefined;
    case "SimpleExpansion":
    case "ParameterExpansion": {
      const value = variable(/^\$\{?(\w+|\?)\}?$/.exec(part.text)?.[1], place);
      return value !== undefined && (quoted || /^[^\s*?[]+$/.test(value)) ? [value] : undefined;
    }
    default:
      return undefined;
  }
}

function variable(name: string | undefined, { folder, env }: Place): string | undefined {
  if (name === "PWD") return folder;
  if (name === "?") return "0";
  // The shell sets these itself, whatever it inherits.
  return name === undefined || /^(_|OLDPWD|IFS|BASH.*|ZSH.*|\d+)$/.test(name) ? undefined : env[name];
}

function matchFiles(pattern: string, folder: string): string[] | undefined {
  let paths = [""];
  for (const [index, segment] of pattern.split("/").entries()) {
    if (index > 0) paths = paths.map((path) => `${path}/`);
    if (!segment.includes("\0")) {
      paths = paths.map((path) => path + segment);
      continue;
    }
    if (segment.split(STAR).length - 1 > MAX_STARS) return undefined;
    const source = segment.replace(/\0.|[$()*+.?[\\\]^{|}]/g, (found) =>
      found === STAR ? ".*" : found === ANY ? "." : `\\${found}`,
    );
    const matcher = new RegExp(`^${segment.startsWith(".") ? "" : "(?!\\.)"}${source}$`, "su");
    paths = paths.flatMap((path) => {
      // Most shells let `.*` match the parent folder.
      const names = attempt(() => ["..", ...readdirSync(from(folder, path))]) ?? [];
      return names.filter((name) => matcher.test(name)).map((name) => path + name);
    });
    if (paths.length > MAX_VALUES) return undefined;
  }
  return paths.filter((path) => isOnDisk(path, folder)).sort();
}

function isOnDisk(path: string, folder: string): boolean {
  return attempt(() => lstatSync(from(folder, path))) !== undefined;
}

function from(folder: string, path: string): string {
  return isAbsolute(path) ? path : `${folder}/${path}`;
}
