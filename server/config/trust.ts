import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { digest } from "../base/digest.ts";
import { configHome, type Env, userHome } from "../base/home.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import { readStored, saveStored } from "../base/stored.ts";
import { ConfigFault, locate, readConfigText } from "./config-file.ts";
import { hashProject } from "./project-hash.ts";

export interface ConfigText {
  path: string;
  text: string;
}

/** What a project asks icode to load. */
export interface ProjectContent {
  cwd: string;
  settings?: ConfigText;
  hooks?: ConfigText;
  /** What would run, for the person who is asked. */
  listing: string;
  /** Of all of it, so that any change is asked about again. */
  hash: string;
  trusted: boolean;
}

const VERSION = 1;
const FOLDERS = [".icode/hooks", ".icode/extensions", ".icode/workflows", ".agents/skills"];

/** A file for each project, so that two icodes never overwrite each other's answers. */
export const projectRecordPath = (env: Env, folder: string, cwd: string): string =>
  join(configHome(env), folder, `${digest(cwd).slice(0, 32)}.json`);

/** The hooks file of the config folder, or of a project's `.icode`. A link that leads nowhere is one, with a fault. */
export function hooksFileIn(folder: string): string | undefined {
  if (!existsSync(join(folder, "hooks"))) return undefined;
  return ["yaml", "yml", "json"]
    .map((ending) => join(folder, "hooks", `hooks.${ending}`))
    .find((path) => lstatSync(path, { throwIfNoEntry: false }));
}

/** Undefined if the project has nothing to load. Cheap enough to ask before each use. */
export function readProject(env: Env, cwd: string): ProjectContent | undefined {
  try {
    const roots = projectRoots(env, cwd);
    if (!roots.length) return undefined;
    const hash = hashProject(cwd, roots);
    const own = roots.includes(".icode") ? join(cwd, ".icode") : undefined;
    const [settings, hooks] = own ? [join(own, "settings.yaml"), hooksFileIn(own)].map(readShown) : [];
    const folders = FOLDERS.filter((folder) => roots.some((root) => folder.startsWith(root)));
    // The names come first, where no length of text can push them out of sight.
    const names = [...(settings ? [".icode/settings.yaml"] : []), ...folders.flatMap((each) => listed(cwd, each))];
    if (!names.length) return undefined;
    const texts = [hooks, settings].flatMap((file) =>
      file ? `── ${file.path.slice(cwd.length + 1)}\n${file.text.replace(/\r\n?/g, "\n").trim()}` : [],
    );
    const kept = readStored(projectRecordPath(env, "trust", cwd), VERSION);
    const trusted = kept?.version === VERSION && kept.cwd === cwd && kept.hash === hash;
    return { cwd, settings, hooks, listing: [names.join("\n"), ...texts].join("\n\n"), hash, trusted };
  } catch (error) {
    throw fileError(`check whether ${cwd} is trusted`, error);
  }
}

export function trustProject(env: Env, { cwd, hash }: Pick<ProjectContent, "cwd" | "hash">): void {
  const path = projectRecordPath(env, "trust", cwd);
  readStored(path, VERSION);
  saveStored(path, { version: VERSION, cwd, hash }, { action: `remember that ${cwd} is trusted` });
}

/** Whether the user has trusted a directory, whatever has changed in it since. Home and what lies above are their own. */
export function isKnownFolder(env: Env, cwd: string): boolean {
  const home = userHome(env);
  const isOwn = existsSync(home) && join(realpathSync(home), sep).startsWith(join(cwd, sep));
  return isOwn || existsSync(projectRecordPath(env, "trust", cwd));
}

/** In the home folder, `.icode` and `.agents` are the user's own. */
export function projectRoots(env: Env, cwd: string): string[] {
  const usersOwn = { ".icode": configHome(env), ".agents/skills": join(userHome(env), ".agents/skills") };
  return Object.entries(usersOwn).flatMap(([root, own]) => {
    const path = join(cwd, root);
    return existsSync(path) && !(existsSync(own) && realpathSync(own) === realpathSync(path)) ? root : [];
  });
}

function readShown(path: string | undefined): ConfigText | undefined {
  if (!path || !existsSync(path)) return undefined;
  try {
    // The question shows the text, so a link must not be able to put just any file on the screen.
    if (realpathSync(path) !== path) throw new ConfigFault("it is a link. Put the file itself there");
    return { path, text: readConfigText(path) };
  } catch (error) {
    throw error instanceof ConfigFault ? new IcodeError("bad_project", locate(path, error)) : error;
  }
}

function listed(cwd: string, folder: string): string[] {
  const path = join(cwd, folder);
  if (!existsSync(path) || !statSync(path).isDirectory()) return [];
  const names = readdirSync(path).filter((name) => !/^\.icode\/extensions\/(.*\.json|\..*)$/.test(`${folder}/${name}`));
  return names.length ? [`${folder}: ${names.sort().join(", ")}`] : [];
}
