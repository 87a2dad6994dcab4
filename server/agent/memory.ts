import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { fileError, IcodeError, type Problem, toProblem } from "../base/problem.ts";

export interface MemoryFile {
  name: string;
  text: string;
}

// About 35,000 tokens, paid for on every request.
const MAX_MEMORY_BYTES = 140_000;

/** Reads those of the named files that the working directory has, in whatever letter case. */
export function loadMemory(names: string[], cwd: string): { files: MemoryFile[]; warnings: Problem[] } {
  const files: MemoryFile[] = [];
  const warnings: Problem[] = [];
  for (const wanted of names) {
    try {
      const matches = readdirSync(cwd).filter((name) => name.toLowerCase() === wanted.toLowerCase());
      const name = matches.includes(wanted) ? wanted : matches[0];
      if (name) files.push({ name, text: readMemoryFile(name, cwd) });
    } catch (error) {
      warnings.push(toProblem(fileError(`read ${wanted}`, error)));
    }
  }
  return { files, warnings };
}

function readMemoryFile(name: string, cwd: string): string {
  const skipped = (why: string): IcodeError => new IcodeError("memory_skipped", `${name} was not loaded: ${why}.`);
  // Memory goes to the model unasked, so a link in a cloned repository must not be able to pick just any file.
  const path = realpathSync.native(join(cwd, name));
  if (!path.startsWith(join(cwd, sep)) || !/\.(md|txt)$/i.test(path)) {
    throw skipped(`it links to ${path}. Link it to a .md or .txt file in the working directory, or copy the text in`);
  }
  const stats = statSync(path);
  if (!stats.isFile()) throw skipped("it is not a regular file. Replace it with one");
  if (stats.size > MAX_MEMORY_BYTES) throw skipped(`it is over the limit of ${MAX_MEMORY_BYTES / 1000} kB. Shorten it`);
  const text = new TextDecoder().decode(readFileSync(path));
  if (text.includes("\0")) throw skipped("it is not UTF-8 text. Save it as UTF-8");
  return text.replaceAll("\r\n", "\n").trim();
}
