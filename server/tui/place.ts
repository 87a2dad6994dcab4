import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fromHome } from "../base/tilde.ts";

/** A working directory as it is shown. */
export interface Place {
  directory: string;
  branch?: string;
}

/** Reads `HEAD` itself, since starting git would cost more than a frame. */
function gitBranch(directory: string): string | undefined {
  const dotGit = join(directory, ".git");
  if (!existsSync(dotGit)) return dirname(directory) === directory ? undefined : gitBranch(dirname(directory));
  try {
    // In a worktree or a submodule, `.git` is a file that names the real folder.
    const linked = statSync(dotGit).isFile() && /^gitdir:(.+)/.exec(readFileSync(dotGit, "utf8"))?.[1]?.trim();
    const headPath = join(linked ? resolve(directory, linked) : dotGit, "HEAD");
    const head = statSync(headPath).isFile() ? readFileSync(headPath, "utf8") : "";
    return /^ref: refs\/heads\/(?!\.invalid)(\S+)/.exec(head)?.[1] ?? /^[0-9a-f]{7}/.exec(head)?.[0];
  } catch {
    // A damaged repository has no branch to show.
    return undefined;
  }
}

export function describePlace(cwd: string, home: string | undefined): Place {
  return { directory: fromHome(cwd, home), branch: gitBranch(cwd) };
}
