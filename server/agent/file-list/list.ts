import { readRecords } from "../../tools/search/records.ts";
import { findRipgrep } from "../../tools/search/scope.ts";
import type { Scope } from "../scope.ts";

// Past either, the list is what was found so far. A home folder can hold millions.
const MAX_FILES = 500_000;
const TIMEOUT_MS = 5000;

export async function listFiles({ kit: { cwd }, options: { env, secrets }, settings }: Scope): Promise<string[]> {
  const args = ["--files", "--sort=path", "--hidden", "--glob=!.git", "--path-separator=/", "--null"];
  args.push("--no-config", "--no-require-git", "--no-messages");
  if (!settings["tools.search.respect_gitignore"]) args.push("--no-ignore-vcs");
  // Hidden paths follow the others of their depth.
  const ranks: string[][] = [];
  const add = (path: string, depth: number): void => {
    const rank = 2 * depth + Number(path.startsWith("."));
    while (ranks.length <= rank) ranks.push([]);
    ranks[rank]?.push(path);
  };
  let [files, last] = [0, ""];
  const source = { cwd, env: secrets.strip(env), signal: new AbortController().signal, timeoutMs: TIMEOUT_MS };
  await readRecords(await findRipgrep(), args, { ...source, separator: "\0" }, (path) => {
    // A name with a control character could not be shown as it is.
    if (/\p{Cc}/u.test(path)) return true;
    let depth = 0;
    for (let end = path.indexOf("/") + 1; end > 0; end = path.indexOf("/", end) + 1, depth++) {
      const folder = path.slice(0, end);
      if (!last.startsWith(folder)) add(folder, depth);
    }
    add(path, depth);
    last = path;
    return ++files < MAX_FILES;
  });
  return ([] as string[]).concat(...ranks);
}
