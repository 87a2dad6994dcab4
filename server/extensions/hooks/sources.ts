import { configHome, type Env } from "../../base/home.ts";
import { hooksFileIn, type ProjectContent } from "../../config/trust.ts";

export interface HookSource {
  origin: "project" | "global";
  path: string;
  /** A project's is the very text that was trusted. Unset: read it. */
  text?: string;
}

/** The files that are in force, in the order in which their hooks run. */
export function hookSources(env: Env, project: ProjectContent | undefined): HookSource[] {
  const path = hooksFileIn(configHome(env));
  return [
    ...(project?.trusted && project.hooks ? [{ origin: "project", ...project.hooks } as const] : []),
    ...(path ? [{ origin: "global", path } as const] : []),
  ];
}
