import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { configHome, type Env } from "../../base/home.ts";
import { expandHome } from "../../base/tilde.ts";
import { projectRoots, readProject } from "../../config/trust.ts";
import { attempt, isWithin, realPath, userHome } from "../../tools/files/target.ts";
import type { Kit } from "../setup/kit.ts";

/** The folders to search that exist, the winner of a name first. A project's own count only while it is trusted. */
export function skillSources({ agent: { skills }, cwd }: Kit, env: Env): string[] {
  const named = [
    ...skills.paths.map((path) => resolve(cwd, expandHome(path, env))),
    join(configHome(env), "skills"),
    ...(skills.auto_load_user_agents_skills ? [join(userHome(env), ".agents", "skills")] : []),
    ...(skills.auto_load_cwd_agents_skills && cwd !== realPath(userHome(env)) ? [join(cwd, ".agents", "skills")] : []),
  ];
  const isProjects = (folder: string): boolean =>
    projectRoots(env, cwd).some((root) => isWithin(join(cwd, root), folder) || isWithin(folder, join(cwd, root)));
  return [...new Set(named)].filter(
    (folder) => existsSync(folder) && (!isProjects(folder) || attempt(() => readProject(env, cwd)?.trusted)),
  );
}
