import { sep } from "node:path";
import { type Env, userHome } from "./home.ts";

/** A path as a person types it, where `~` is the home folder. */
export function expandHome(path: string, env: Env): string {
  return path.replace(/^~(?=$|[/\\])/, () => userHome(env));
}

/** A path as a person reads it. */
export function fromHome(path: string, home: string | undefined): string {
  return home && (path + sep).startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
}
