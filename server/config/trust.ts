import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../base/files.ts";
import { configHome, type Env } from "../base/home.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import { ConfigFault, locate, readConfigText } from "./config-file.ts";

/** What a project asks icode to load. */
export interface ProjectContent {
  cwd: string;
  settings: { path: string; text: string };
  /** Of all of it, so that any change is asked about again. */
  hash: string;
  trusted: boolean;
}

const digest = (text: string): string => createHash("sha256").update(text).digest("hex");
// A file for each project, so that two icodes never overwrite each other's answers.
const recordPath = (env: Env, cwd: string): string =>
  join(configHome(env), "trust", `${digest(cwd).slice(0, 32)}.json`);
const record = (cwd: string, hash: string): string => `${JSON.stringify({ version: 1, cwd, hash })}\n`;

/** Undefined if the project has nothing to load. */
export function readProject(env: Env, cwd: string): ProjectContent | undefined {
  const path = join(cwd, ".icode", "settings.yaml");
  if (!existsSync(path)) return undefined;
  const home = configHome(env);
  // In the home folder, `.icode` is the user's own.
  if (existsSync(home) && realpathSync(home) === dirname(path)) return undefined;
  // The question shows the text, so a link must not be able to put just any file on the screen.
  if (realpathSync(path) !== path)
    throw new IcodeError("bad_setting", `${path} is ignored: it is a link. Put the file itself there.`);
  try {
    const text = readConfigText(path);
    const hash = digest(text);
    const kept = recordPath(env, cwd);
    const trusted = existsSync(kept) && readFileSync(kept, "utf8") === record(cwd, hash);
    return { cwd, settings: { path, text }, hash, trusted };
  } catch (error) {
    throw error instanceof ConfigFault
      ? new IcodeError("bad_setting", locate(path, error))
      : fileError(`check whether ${cwd} is trusted`, error);
  }
}

export function trustProject(env: Env, { cwd, hash }: Pick<ProjectContent, "cwd" | "hash">): void {
  try {
    writeAtomically(recordPath(env, cwd), record(cwd, hash), { mode: 0o600 });
  } catch (error) {
    throw fileError(`remember that ${cwd} is trusted`, error);
  }
}
