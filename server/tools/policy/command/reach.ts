import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import picomatch from "picomatch";
import { attempt } from "../../../base/problem.ts";
import type { Target } from "../../files/target.ts";
import { readRecords } from "../../search/records.ts";
import { findRipgrep } from "../../search/scope.ts";
import type { Finding, PathPolicy } from "../paths.ts";
import { isHarmlessGitConfig } from "../repository.ts";
import { commandTarget } from "./place.ts";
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

/** The concerns about the files that a recursive read of `path` reaches, up to the first secret. */
export async function reach(path: string, descent: Descent, probe: Probe): Promise<Finding[]> {
  const root = commandTarget(probe.folder, path);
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
  return findings.length > 0 || code === 0 || code === 1 ? findings : [unchecked(root.real)];
}

function unchecked(folder: string): Finding {
  return { kind: "unchecked", text: `Not all the files below ${folder} could be checked for secrets.` };
}

export function reached(file: Target, policy: PathPolicy): Finding[] {
  const findings = policy.sensitive(file, "read");
  return findings.length > 0 && isHarmlessGitConfig(file.real) ? [] : findings;
}

/** Breadth first: secrets tend to lie near the top, and so are found even in a tree too large to finish. */
async function walk(root: string, descent: Descent & { by: "walk" }, probe: Probe): Promise<Finding[]> {
  const { policy, signal } = probe;
  // A filter that may mean more to picomatch than to the program is dropped, which can only widen the walk.
  const isPlain = (pattern: string): boolean => /^[\w.*?-]+$/.test(pattern);
  const anyOf = (patterns: string[]): ((name: string) => boolean) => picomatch(patterns.filter(isPlain), { dot: true });
  const included = anyOf(descent.include.length > 0 && descent.include.every(isPlain) ? descent.include : ["*"]);
  const [excluded, excludedFolder] = [anyOf(descent.exclude), anyOf(descent.excludeFolders)];

  const folders = new Set([root]);
  // A link that leads outside may have been approved already, so only a secret ends the walk.
  const found: Finding[] = [];
  let entries = 0;
  let visited = 0;
  for (const folder of folders) {
    if (++visited % FOLDERS_BETWEEN_YIELDS === 0) await yieldToEvents(undefined, { signal });
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (++entries > MAX_ENTRIES) return [...found, unchecked(root)];
      const isLink = entry.isSymbolicLink();
      if (isLink && !descent.followLinks) continue;
      const named = join(folder, entry.name);
      const target = isLink ? commandTarget(folder, entry.name) : { named, real: named };
      const isFolder = isLink ? attempt(() => statSync(target.real).isDirectory()) : entry.isDirectory();
      if (isFolder ? excludedFolder(entry.name) : !included(entry.name) || excluded(entry.name)) continue;
      const findings = isLink ? policy.read(target, true) : isFolder ? [] : reached(target, policy);
      found.push(...findings);
      if (findings.some(({ kind }) => kind === "sensitive")) return found;
      if (isFolder) folders.add(target.real);
    }
  }
  return found;
}
