import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import picomatch from "picomatch";
import { attempt, realPath, type Target, targetIn } from "../../files/target.ts";
import { readRecords } from "../../search/records.ts";
import { findRipgrep } from "../../search/scope.ts";
import type { Finding, PathPolicy } from "../paths.ts";
import { isHarmlessGitConfig } from "../repository.ts";
import type { Descent } from "./programs.ts";
import type { Place } from "./words.ts";

// Beyond these it is quicker to ask.
const MAX_ENTRIES = 100_000;
export const PROBE_TIMEOUT_MS = 3000;
const FOLDERS_BETWEEN_YIELDS = 100;

export interface Probe extends Place {
  policy: PathPolicy;
  signal: AbortSignal;
}

/** The first concern about the files that a recursive read of `path` reaches. Undefined if they are too many to tell. */
export async function reach(path: string, descent: Descent, probe: Probe): Promise<Finding[] | undefined> {
  const root = targetIn(probe.folder, path);
  if (!attempt(() => statSync(root.real).isDirectory())) return [];
  if (descent.by === "walk") return walk(root.real, descent, probe);

  let findings: Finding[] = [];
  const { code } = await readRecords(
    await findRipgrep(),
    ["--no-config", "--files", "--null", ...descent.selection, "--", path],
    { cwd: probe.folder, env: probe.env, signal: probe.signal, timeoutMs: PROBE_TIMEOUT_MS, separator: "\0" },
    (printed) => {
      const file = join(root.real, printed.slice(path.length));
      findings = reached({ named: file, real: file }, probe.policy);
      return findings.length === 0;
    },
  );
  return findings.length > 0 || code === 0 || code === 1 ? findings : undefined;
}

export function reached(file: Target, policy: PathPolicy): Finding[] {
  const findings = policy.sensitive(file, "read");
  return findings.length > 0 && isHarmlessGitConfig(file.real) ? [] : findings;
}

/** Breadth first: secrets tend to lie near the top, and so are found even in a tree too large to finish. */
async function walk(root: string, descent: Descent & { by: "walk" }, probe: Probe): Promise<Finding[] | undefined> {
  const { policy, signal } = probe;
  // A filter that may mean more to picomatch than to the program is dropped, which can only widen the walk.
  const isPlain = (pattern: string): boolean => /^[\w.*?-]+$/.test(pattern);
  const anyOf = (patterns: string[]): ((name: string) => boolean) => picomatch(patterns.filter(isPlain), { dot: true });
  const included = anyOf(descent.include.length > 0 && descent.include.every(isPlain) ? descent.include : ["*"]);
  const [excluded, excludedFolder] = [anyOf(descent.exclude), anyOf(descent.excludeFolders)];

  const folders = new Set([root]);
  let entries = 0;
  let visited = 0;
  for (const folder of folders) {
    if (++visited % FOLDERS_BETWEEN_YIELDS === 0) await yieldToEvents(undefined, { signal });
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (++entries > MAX_ENTRIES) return undefined;
      const isLink = entry.isSymbolicLink();
      if (isLink && !descent.followLinks) continue;
      const named = join(folder, entry.name);
      const target = { named, real: isLink ? realPath(named) : named };
      const isFolder = isLink ? attempt(() => statSync(target.real).isDirectory()) : entry.isDirectory();
      if (isFolder ? excludedFolder(entry.name) : !included(entry.name) || excluded(entry.name)) continue;
      const findings = isLink ? policy.read(target, true) : isFolder ? [] : reached(target, policy);
      if (findings.length > 0) return findings;
      if (isFolder) folders.add(target.real);
    }
  }
  return [];
}
