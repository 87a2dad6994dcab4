import { createHash } from "node:crypto";
import { type BigIntStats, existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { digest } from "../base/digest.ts";
import { IcodeError } from "../base/problem.ts";

const MAX_FILES = 10_000;
const MAX_MIB = 64;
// A file's times are coarse, so a second change this soon after the first may not show in them.
const SETTLED_MS = 2000;
/** What extensions save, and what a save leaves for a moment. None of it runs. */
const SAVED = /^\.icode\/(state|extensions\/((?!package\.)[a-z]\w*\.json|\.icode-[\w-]+\.tmp))$/;

/** Trust is checked before each use, which must not mean reading everything again. */
const known = new Map<string, { stamp: string; digest: string }>();

/** One hash over the names and contents of all that lies under `roots`. A link counts as what it leads to. */
export function hashProject(cwd: string, roots: string[]): string {
  const hash = createHash("sha256");
  const folders = new Map<string, string>();
  let [files, bytes] = [0, 0];
  const refuse = (why: string): never => {
    throw new IcodeError("bad_project", `Nothing in ${roots.join(" or ")} of ${cwd} is loaded: ${why}.`);
  };

  function visit(name: string, path: string): void {
    if (SAVED.test(name)) return;
    if (++files > MAX_FILES) refuse(`there are more than ${MAX_FILES} files. Move some away`);
    let stats = lstatSync(path, { bigint: true });
    const isLink = stats.isSymbolicLink();
    if (isLink && !existsSync(path)) return;
    const real = isLink || roots.includes(name) ? realpathSync(path) : path;
    if (!real.startsWith(join(cwd, sep))) refuse(`${name} is a link out of the project. Put a copy there instead`);
    if (isLink) stats = statSync(real, { bigint: true });

    if (stats.isFile()) {
      bytes += Number(stats.size);
      if (bytes > MAX_MIB * 2 ** 20) refuse(`there is more than ${MAX_MIB} MiB. Move ${name} or other files away`);
      hash.update(`${name}\0${digestOf(real, stats)}\0`);
    } else if (!stats.isDirectory()) refuse(`${name} is not a regular file. Remove it`);
    else if (folders.has(real)) hash.update(`${name}\0=${folders.get(real)}\0`);
    else {
      folders.set(real, name);
      for (const child of readdirSync(real).sort()) visit(`${name}/${child}`, join(real, child));
    }
  }

  for (const root of roots) visit(root, join(cwd, root));
  return hash.digest("hex");
}

function digestOf(path: string, { ino, size, ctimeNs, ctimeMs }: BigIntStats): string {
  const stamp = `${ino} ${size} ${ctimeNs}`;
  const kept = known.get(path);
  if (kept?.stamp === stamp) return kept.digest;
  const fresh = digest(readFileSync(path));
  if (known.size >= MAX_FILES) known.clear();
  if (Date.now() - Number(ctimeMs) > SETTLED_MS) known.set(path, { stamp, digest: fresh });
  return fresh;
}
