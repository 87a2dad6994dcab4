import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Filled } from "../../../shared/phrasebook.ts";
import { configHome, type Env } from "../../base/home.ts";
import { attempt } from "../../base/problem.ts";
import { readStored, saveStored } from "../../base/stored.ts";
import { type ProjectContent, projectRecordPath, projectRoots } from "../../config/trust.ts";
import { toolKinds } from "../../tools/result.ts";

/** Why one cannot load. The TUI has a translation of each. */
export type ExtensionPhrase =
  | "is both {0} and {1}. Rename one"
  | "is in a project that is not trusted. Run `icode trust`"
  | "is not in ~/.icode/extensions, nor in the project's"
  | "needs another name: a small letter, then those, digits and _, and not a kind of tool";

export interface Found {
  id: string;
  origin: "builtin" | "global" | "project";
  /** Its file or folder. */
  path: string;
  entry: string;
  /** Why it cannot load. It completes "The extension ID …". */
  fault?: Filled<ExtensionPhrase>;
}

const VERSION = 1;
const ENDINGS = ["ts", "js", "mjs"];

export const hostFile = (): string => createRequire(import.meta.url).resolve("#extension-host");

/** Runs no code. An untrusted project's are listed, but never stand in the way of another. */
export function findExtensions(env: Env, project: ProjectContent | undefined): Found[] {
  const hasOwn = project && projectRoots(env, project.cwd).includes(".icode");
  const own = hasOwn ? foundIn(join(project.cwd, ".icode", "extensions"), "project") : [];
  const all = [
    ...foundIn(join(dirname(hostFile()), "builtin-extensions"), "builtin"),
    ...foundIn(join(configHome(env), "extensions"), "global"),
    ...(project?.trusted ? own : []),
  ];
  const found = new Map<string, Found>();
  for (const each of all) {
    const first = found.get(each.id);
    found.set(each.id, first ? { ...each, fault: `is both ${first.path} and ${each.path}. Rename one` } : each);
  }
  for (const each of own)
    if (!found.has(each.id))
      found.set(each.id, { ...each, fault: "is in a project that is not trusted. Run `icode trust`" });
  return [...found.values()];
}

function foundIn(folder: string, origin: Found["origin"]): Found[] {
  return (attempt(() => readdirSync(folder)) ?? []).sort().flatMap((name): Found | [] => {
    const path = join(folder, name);
    const stem = /^(.+?)(?<!\.d)\.(ts|m?js)$/.exec(name)?.[1];
    const entry = stem ? path : ENDINGS.map((ending) => join(path, `index.${ending}`)).find(existsSync);
    if (!entry || name.startsWith(".")) return [];
    const id = stem ?? name;
    const isSound = /^[a-z][a-z\d_]*$/.test(id) && !toolKinds.some((kind) => kind === id);
    const fault = "needs another name: a small letter, then those, digits and _, and not a kind of tool" as const;
    return { id, origin, path, entry, ...(!isSound && { fault }) };
  });
}

/** The ids that the user has switched off in a directory. They are kept with the user, so no project can undo it. */
export function switchedOff(env: Env, cwd: string): string[] {
  const off = readStored(projectRecordPath(env, "workspaces", cwd), VERSION)?.extensions_off;
  return Array.isArray(off) ? off.map(String) : [];
}

export function switchExtension(env: Env, cwd: string, id: string, on: boolean): void {
  const off = [...switchedOff(env, cwd).filter((each) => each !== id), ...(on ? [] : [id])];
  const action = `remember that ${id} is ${on ? "on" : "off"} here`;
  saveStored(projectRecordPath(env, "workspaces", cwd), { version: VERSION, cwd, extensions_off: off }, { action });
}
