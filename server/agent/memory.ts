import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import type { Env } from "../base/home.ts";
import { attempt, fileError, IcodeError, type Problem, toProblem } from "../base/problem.ts";
import type { AgentProfile } from "../config/agents.ts";
import { sameName } from "../config/config-file.ts";
import { isWithin, locate, realPath, shortPath } from "../tools/files/target.ts";
import { holdsSecret } from "../tools/policy/sensitive.ts";
import { textTokens } from "./context/tokens.ts";

export interface MemoryFile {
  name: string;
  text: string;
}

export interface MemoryPlace {
  cwd: string;
  env: Env;
  /** The config folder. */
  home: string;
  /** A quarter of the context budget. */
  quarter: number;
}

const MAX_TOKENS = 35_000;
// No text has more bytes to a token, so a larger file need not be read.
const MAX_BYTES_PER_TOKEN = 10;
const MAX_FOLDER_FILES = 100;
const MAX_FOLDER_DEPTH = 2;
const TEXT_FILE = /\.(md|txt)$/i;
/** Agents look for it in every project, and many have none. */
const OPTIONAL_FILE = "AGENTS.md";

interface Source {
  path: string;
  /** It was named by a relative path, so the project decides what it is. */
  confined: boolean;
}

/** Reads the files, and then the folders, until they reach the limit. */
export function loadMemory(
  wanted: AgentProfile["memory"],
  place: MemoryPlace,
): { files: MemoryFile[]; warnings: Problem[] } {
  const loader = new Loader(place);
  const sources = [
    ...wanted.files.flatMap((name) => loader.file(name)),
    ...wanted.folders.flatMap((name) => loader.folder(name)),
  ];
  return { files: loader.read(sources), warnings: loader.warnings };
}

class Loader {
  readonly warnings: Problem[] = [];
  readonly #place: MemoryPlace;

  constructor(place: MemoryPlace) {
    this.#place = place;
  }

  file(name: string): Source[] {
    return this.#guarded(name, () => {
      const source = this.#find(name);
      const stats = statSync(source.path, { throwIfNoEntry: false });
      if (!stats && sameName(name, OPTIONAL_FILE)) return [];
      if (!stats) throw skipped(name, "it does not exist. Correct the agent's memory.files");
      if (stats.isDirectory()) throw skipped(name, "it is a folder. List it under memory.folders");
      return [source];
    });
  }

  /** A level at a time, each in the order of its names. Hidden entries and links to folders are passed over. */
  folder(name: string): Source[] {
    return this.#guarded(name, () => {
      const root = this.#find(name);
      if (!attempt(() => statSync(root.path).isDirectory())) {
        throw skipped(name, "there is no such folder. Correct the agent's memory.folders");
      }
      this.#check(root);
      const paths: string[] = [];
      let level = [root.path];
      for (let depth = 0; depth <= MAX_FOLDER_DEPTH && paths.length <= MAX_FOLDER_FILES; depth++) {
        const entries = level.flatMap((folder) => this.#guarded(folder, () => visibleEntries(folder)));
        for (const { path, isFolder } of entries) if (!isFolder && TEXT_FILE.test(path)) paths.push(path);
        level = entries.filter(({ isFolder }) => isFolder).map(({ path }) => path);
      }
      if (paths.length > MAX_FOLDER_FILES) {
        const message = `Only the first ${MAX_FOLDER_FILES} files of the memory folder ${name} are loaded. List others under memory.files.`;
        this.warnings.push({ code: "memory_skipped", message });
      }
      return paths.slice(0, MAX_FOLDER_FILES).map((path) => ({ ...root, path }));
    });
  }

  read(sources: Source[]): MemoryFile[] {
    const limit = Math.min(MAX_TOKENS, this.#place.quarter);
    const files: MemoryFile[] = [];
    const seen = new Set<string>();
    let left = limit;
    for (const [index, source] of sources.entries()) {
      const [name, real] = [this.#name(source), realPath(source.path)];
      if (seen.has(real)) continue;
      const [text] = this.#guarded(name, () => [this.#text(source, left * MAX_BYTES_PER_TOKEN)]);
      if (text === undefined) continue;
      seen.add(real);
      left -= text === null ? Number.POSITIVE_INFINITY : textTokens(text);
      if (left < 0) {
        const later = new Set(
          sources
            .slice(index)
            .map(({ path }) => realPath(path))
            .filter((path) => !seen.has(path)),
        );
        this.warnings.push(overLimit(name, later.size, limit));
        break;
      }
      if (text) files.push({ name, text });
    }
    return files;
  }

  /** Null if the file has more than `maxBytes`. */
  #text(source: Source, maxBytes: number): string | null {
    const name = this.#name(source);
    const real = this.#check(source);
    if (!TEXT_FILE.test(source.path)) throw skipped(name, "only .md and .txt files are memory. Rename it");
    if (!TEXT_FILE.test(real))
      throw skipped(name, `it leads to ${real}, which is no .md or .txt file. Copy the text in`);
    const stats = statSync(real);
    if (!stats.isFile()) throw skipped(name, "it is not a regular file. Replace it with one");
    if (stats.size > maxBytes) return null;
    const bytes = readFileSync(real);
    const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    if (text === undefined || text.includes("\0")) throw skipped(name, "it is not UTF-8 text. Save it as UTF-8");
    return text.replace(/\r\n?/g, "\n").trim();
  }

  /** Memory goes to the model unasked, so a cloned repository must not be able to pick just any file. */
  #check(source: Source): string {
    const { cwd, home } = this.#place;
    const real = realPath(source.path);
    if (!source.confined) return real;
    const what = !isWithin(cwd, real)
      ? "outside the working directory"
      : (holdsSecret(real) ?? (isWithin(realPath(home), real) && "in icode's config folder"));
    if (!what) return real;
    throw skipped(
      this.#name(source),
      `it leads to ${real}, which is ${what}. To load it, give the agent its absolute path`,
    );
  }

  /** The last part of the name may be in any letter case. */
  #find(name: string): Source {
    const { named } = locate(name, this.#place);
    const [folder, wanted] = [dirname(named), basename(named)];
    const names = attempt(() => readdirSync(folder)) ?? [];
    const found = names.includes(wanted) ? wanted : (names.find((each) => sameName(each, wanted)) ?? wanted);
    return { path: join(folder, found), confined: !isAbsolute(name) && !/^~(\/|$)/.test(name) };
  }

  #name({ path }: Source): string {
    return shortPath(path, this.#place.cwd);
  }

  /** One bad path costs only itself. */
  #guarded<Each>(name: string, look: () => Each[]): Each[] {
    try {
      return look();
    } catch (error) {
      this.warnings.push(toProblem(fileError(`read ${name}`, error)));
      return [];
    }
  }
}

function visibleEntries(folder: string): { path: string; isFolder: boolean }[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith("."))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((entry) => ({ path: join(folder, entry.name), isFolder: entry.isDirectory() }));
}

function skipped(name: string, why: string): IcodeError {
  return new IcodeError("memory_skipped", `${name} was not loaded as memory: ${why}.`);
}

function overLimit(name: string, later: number, limit: number): Problem {
  const which = later ? `${name} and ${later} more after it were` : `${name} was`;
  const why = limit < MAX_TOKENS ? ", a quarter of this model's context budget" : "";
  const message = `${which} not loaded: memory would be over the limit of ${limit} tokens${why}. Shorten the files.`;
  return { code: "memory_skipped", message };
}
