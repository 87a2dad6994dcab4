import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { type Env, userHome } from "../../base/home.ts";
import { attempt } from "../../base/problem.ts";

// As many as Linux follows before it reports a loop.
const MAX_LINKS = 40;

export interface Target {
  /** Absolute, as it was spelled. */
  named: string;
  /** Where that leads. */
  real: string;
}

/** A path given to a tool, which may start with `~`. */
export function locate(path: string, { cwd, env }: { cwd: string; env: Env }): Target {
  return targetIn(cwd, /^~(\/|$)/.test(path) ? userHome(env) + path.slice(1) : path);
}

export function targetIn(folder: string, path: string): Target {
  // Not joined: that would fold `link/..` away, whereas the system follows the link first.
  return { named: resolve(folder, path), real: realPath(isAbsolute(path) ? path : folder + sep + path) };
}

/** Resolves every link, also in a path that does not exist yet and in one that dangles. */
export function realPath(path: string): string {
  let links = 0;
  const follow = (step: string): string => {
    const whole = attempt(() => realpathSync.native(step));
    if (whole !== undefined || dirname(step) === step) return whole ?? step;
    const folder = follow(dirname(step));
    const last = join(folder, basename(step));
    const link = links < MAX_LINKS ? attempt(() => readlinkSync(last)) : undefined;
    if (link === undefined) return last;
    links++;
    return follow(isAbsolute(link) ? link : folder + sep + link);
  };
  // No system takes a longer path, and a command's words can be of any length.
  return path.length > 4096 ? path : follow(path);
}

/** A folder counts as within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Relative inside the working directory, absolute outside it. */
export function shortPath(path: string, cwd: string): string {
  return isWithin(cwd, path) ? relative(cwd, path) || "." : path;
}
