import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { configHome, type Env, userHome } from "../../base/home.ts";
import type { Problem } from "../../base/problem.ts";
import { expandHome } from "../../base/tilde.ts";
import { isKnownFolder } from "../../config/trust.ts";
import { mayUse } from "../../extensions/skills/trust.ts";
import { realPath } from "../../tools/files/target.ts";
import type { Kit } from "../setup/kit.ts";

/** The folders to search that exist, the winner of a name first. A project's own count only while it is trusted. */
export function skillSources({ agent: { skills }, cwd }: Kit, env: Env): { sources: string[]; held: Problem[] } {
  const paths = skills.paths.map((path) => expandHome(path, env));
  // A relative path finds whatever this project has put there.
  const strange = paths.filter(
    (path) => !isAbsolute(path) && existsSync(resolve(cwd, path)) && !isKnownFolder(env, cwd),
  );
  const held = strange.map((path) => ({
    code: "untrusted_folder" as const,
    message: `The skills in ${resolve(cwd, path)} are ignored until you trust the project. Run \`icode trust\` there.`,
  }));
  const named = [
    ...paths.filter((path) => !strange.includes(path)).map((path) => resolve(cwd, path)),
    join(configHome(env), "skills"),
    ...(skills.auto_load_user_agents_skills ? [join(userHome(env), ".agents", "skills")] : []),
    ...(skills.auto_load_cwd_agents_skills && cwd !== realPath(userHome(env)) ? [join(cwd, ".agents", "skills")] : []),
  ];
  return { sources: [...new Set(named)].filter((folder) => existsSync(folder) && mayUse(folder, { cwd, env })), held };
}
