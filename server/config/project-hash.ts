import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { IcodeError } from "../base/problem.ts";
import { fingerprintImports, fingerprintOf, MAX_FILES, MAX_MIB } from "./fingerprints.ts";

/** What extensions save, and what a save leaves for a moment. None of it runs. */
const SAVED = /^\.icode\/(state|extensions\/((?!package\.)[a-z]\w*\.json|\.icode-[\w-]+\.tmp))$/;

/** One hash over the names and contents of all that lies under `roots`, and of the scripts that those import. */
export function hashProject(cwd: string, roots: string[]): string {
  const hash = createHash("sha256");
  const folders = new Map<string, string>();
  const importers: string[] = [];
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
    // A link counts as what it leads to.
    const real = isLink || roots.includes(name) ? realpathSync(path) : path;
    if (!real.startsWith(join(cwd, sep))) refuse(`${name} is a link out of the project. Put a copy there instead`);
    if (isLink) stats = statSync(real, { bigint: true });

    if (stats.isFile()) {
      bytes += Number(stats.size);
      if (bytes > MAX_MIB * 2 ** 20) refuse(`there is more than ${MAX_MIB} MiB. Move ${name} or other files away`);
      hash.update(`${name}\0${fingerprintOf(real, stats).digest}\0`);
      // A workflow is trusted by itself, with what it imports.
      if (!name.startsWith(".icode/workflows/")) importers.push(real);
    } else if (!stats.isDirectory()) refuse(`${name} is not a regular file. Remove it`);
    else if (folders.has(real)) hash.update(`${name}\0=${folders.get(real)}\0`);
    else {
      folders.set(real, name);
      for (const child of readdirSync(real).sort()) visit(`${name}/${child}`, join(real, child));
    }
  }

  for (const root of roots) visit(root, join(cwd, root));
  return hash.update(fingerprintImports(importers)).digest("hex");
}
