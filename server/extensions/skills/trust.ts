import { join } from "node:path";
import type { Env } from "../../base/home.ts";
import { attempt } from "../../base/problem.ts";
import { projectRoots, readProject } from "../../config/trust.ts";
import { isWithin } from "../../tools/files/target.ts";

/** False for a folder that is in a project's own, or holds one, unless the project is trusted as it is now. */
export function mayUse(folder: string, { cwd, env }: { cwd: string; env: Env }): boolean {
  const roots = projectRoots(env, cwd).map((root) => join(cwd, root));
  const isProjects = roots.some((root) => isWithin(root, folder) || isWithin(folder, root));
  return !isProjects || attempt(() => readProject(env, cwd)?.trusted) === true;
}
