import { realpathSync } from "node:fs";
import { fileError } from "./problem.ts";

/** The real path of a working directory, which must exist. */
export function resolveWorkdir(path = "."): string {
  try {
    // The trailing separator makes a file fail here too.
    return realpathSync.native(`${path}/`);
  } catch (error) {
    throw fileError(`work in ${path === "." ? "the current directory" : path}`, error);
  }
}
