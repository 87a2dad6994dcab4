import { readdirSync } from "node:fs";
import { extname, join } from "node:path";
import { attempt } from "../../base/problem.ts";

const RESOURCE = /^\.(md|txt|rst|html?|xml|svg|jsonl?|ya?ml|toml|csv|tsv|ini|cfg|css)$/;
const MAX_DEPTH = 2;

/** A skill's files, by their paths within it. Only these can be read or run, so no name can lead out of it. */
export function contentsOf(folder: string, scriptExtensions: string[]): { resources: string[]; scripts: string[] } {
  const runnable = scriptExtensions.map((ending) => ending.toLowerCase().replace(/^\.?/, "."));
  const files = filesIn(folder, 0).sort();
  const endingOf = (name: string): string => extname(name).toLowerCase();
  return {
    resources: files.filter((name) => RESOURCE.test(endingOf(name))),
    scripts: files.filter((name) => runnable.includes(endingOf(name))),
  };
}

/** A link is neither a file nor a folder here. */
function filesIn(folder: string, depth: number): string[] {
  return (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    if (/^(\.|node_modules$)/.test(entry.name)) return [];
    if (entry.isFile()) return entry.name;
    if (!entry.isDirectory() || depth === MAX_DEPTH) return [];
    return filesIn(join(folder, entry.name), depth + 1).map((name) => `${entry.name}/${name}`);
  });
}
