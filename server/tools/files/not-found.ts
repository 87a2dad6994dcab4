import { readdirSync } from "node:fs";
import { basename, dirname, join, parse, sep } from "node:path";
import { attempt, IcodeError } from "../../base/problem.ts";
import { isWithin, shortPath } from "./target.ts";

const MAX_NEARBY = 20;
const MAX_LIKELY = 5;
// A few milliseconds of looking. In a larger tree the model is left to use glob.
const MAX_ENTRIES = 10_000;

/** Names the files that were likely meant, or else what is in the last folder of the path that does exist. */
export function notFound(path: string, cwd: string): IcodeError {
  const list = (paths: string[]): string => paths.map((each) => shortPath(each, cwd)).join(", ");
  const [likely, nearby] = [namesakes(path, cwd), neighbours(path, cwd)];
  const parts = [`${shortPath(path, cwd)} does not exist.`];
  if (likely.length > 0) parts.push(`Did you mean ${list(likely)}?`);
  else if (nearby.length > 0) parts.push(`Nearby: ${list(nearby)}.`);
  parts.push(`Relative paths start at ${cwd}; glob finds a file by name.`);
  return new IcodeError("not_found", parts.join(" "));
}

/** What has the same name elsewhere in the project, letter case aside. The more of the path is shared, the earlier. */
function namesakes(path: string, cwd: string): string[] {
  const fold = (name: string): string => name.trim().normalize().toLowerCase();
  const wanted = fold(basename(path));
  const found: string[] = [];
  const folders = [cwd];
  let entries = 0;
  for (const folder of folders) {
    if (entries > MAX_ENTRIES) break;
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      entries++;
      if (fold(entry.name) === wanted) found.push(join(folder, entry.name));
      if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(join(folder, entry.name));
    }
  }
  const steps = new Set(path.split(sep).map(fold));
  const shared = (other: string): number => other.split(sep).filter((step) => steps.has(fold(step))).length;
  // A link that dangles has the name too.
  return found
    .filter((other) => other !== path)
    .sort((a, b) => shared(b) - shared(a))
    .slice(0, MAX_LIKELY);
}

function neighbours(path: string, cwd: string): string[] {
  for (let missing = path; missing !== cwd && isWithin(cwd, missing); missing = dirname(missing)) {
    const names = attempt(() => readdirSync(dirname(missing)));
    if (!names) continue;
    const stem = parse(basename(missing).toLowerCase()).name.slice(0, 4);
    const alike = names.filter((name) => name.toLowerCase().startsWith(stem));
    const shown = alike.length > 0 ? alike : names.filter((name) => !name.startsWith("."));
    return shown.slice(0, MAX_NEARBY).map((name) => join(dirname(missing), name));
  }
  return [];
}
