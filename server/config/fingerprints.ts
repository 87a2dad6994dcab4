import { type BigIntStats, readFileSync, realpathSync, statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MiB } from "../../shared/limits.ts";
import { digest } from "../base/digest.ts";
import { attempt, IcodeError } from "../base/problem.ts";

export const MAX_FILES = 10_000;
export const MAX_MIB = 64;
// A file's times are coarse, so a second change this soon after the first may not show in them.
const SETTLED_MS = 2000;
const SCRIPT = /\.[cm]?[jt]s$/i;
// It also finds one in a comment or a string, which only means that one more file is watched.
const RELATIVE_IMPORT = /\b(?:from|import|require)[\s(]{0,80}["'`](\.\.?\/[^"'`\n]{1,500})["'`]/g;

interface Fingerprint {
  digest: string;
  /** The relative paths that a script imports, as it spells them. */
  imports: string[];
}

/** Trust is checked before each use, which must not mean reading everything again. */
const known = new Map<string, Fingerprint & { stamp: string }>();

export function fingerprintOf(path: string, { ino, size, ctimeNs, ctimeMs }: BigIntStats): Fingerprint {
  const stamp = `${ino} ${size} ${ctimeNs}`;
  const kept = known.get(path);
  if (kept?.stamp === stamp) return kept;
  // An import may be a link into /proc, whose files claim to be empty and can be endless.
  const bytes = size ? readFileSync(path) : Buffer.alloc(0);
  const found = SCRIPT.test(path) ? [...bytes.toString().matchAll(RELATIVE_IMPORT)] : [];
  const fresh = { stamp, digest: digest(bytes), imports: found.map(([, name = ""]) => name) };
  if (known.size >= MAX_FILES) known.clear();
  if (Date.now() - Number(ctimeMs) > SETTLED_MS) known.set(path, fresh);
  return fresh;
}

/**
 * Stands for every other script that those among `files` import by a relative path, however indirectly, since those
 * run with them. Empty if there is none. The paths are real ones.
 */
export function fingerprintImports(files: string[]): string {
  const scripts = new Set(files.filter((path) => SCRIPT.test(path) && !/[/\\]node_modules[/\\]/.test(path)));
  const own = new Set(files);
  const prints: string[] = [];
  let bytes = 0;
  // A set's iterator also reaches what is added meanwhile.
  for (const path of scripts) {
    const stats = statSync(path, { bigint: true });
    if (!own.has(path)) bytes += Number(stats.size);
    if (prints.length > MAX_FILES || bytes > MAX_MIB * MiB) {
      const cause = `With ${path}, what is imported is more than the ${MAX_FILES} files or ${MAX_MIB} MiB that trust covers`;
      throw new IcodeError("too_large", `${cause}. Import less.`);
    }
    const { digest, imports } = fingerprintOf(path, stats);
    if (!own.has(path)) prints.push(`${path}\0${digest}\0`);
    for (const name of imports) for (const script of scriptsNamed(name, path)) scripts.add(script);
  }
  return prints.join("");
}

/** All that the name could mean to `import`, to TypeScript or to `require`. */
function scriptsNamed(name: string, importer: string): string[] {
  const named = attempt(() => fileURLToPath(new URL(name, pathToFileURL(importer))));
  if (!named) return [];
  return [named, `${named.replace(/\.js$/, "")}.ts`, `${named}.js`, `${named}/index.js`]
    .filter((path) => SCRIPT.test(path) && attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()))
    .map((path) => realpathSync(path));
}
