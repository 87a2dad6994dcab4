import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { paced } from "../../base/paced.ts";
import { attempt, type Problem } from "../../base/problem.ts";
import { ConfigFault, locate } from "../../config/config-file.ts";
import type { SkillSettings } from "../../config/skills-schema.ts";
import { readSkillFile, type SkillFile } from "./skill-file.ts";

const MAX_DEPTH = 2;
const UNSEARCHED = /^(\.git|node_modules|__MACOSX)$/;

export interface Skill extends SkillFile {
  /** The folder that was searched. Unset: it is written in the agent's file. */
  source?: string;
  folder?: string;
  resources?: SkillSettings["inline"][number]["resources"];
}

export interface Found {
  skills: Skill[];
  skipped: Problem[];
}

/** A search reads only the files that have changed since the last. */
const known = new Map<string, { stamp: string; read: SkillFile | ConfigFault }>();

/** Of two skills with one name, the first is kept. */
export async function discoverSkills(sources: string[], inline: SkillSettings["inline"]): Promise<Found> {
  const skills = new Map<string, Skill>();
  const skipped: Problem[] = [];
  const keep = (skill: Skill): void => void (skills.has(skill.name) || skills.set(skill.name, skill));
  for (const source of sources) {
    await paced(skillFiles(source, 0), ({ folder, path }) => {
      const read = readOnce(path, basename(folder));
      if (read instanceof ConfigFault) skipped.push({ code: "bad_skill", message: `Skipped ${locate(path, read)}` });
      else keep({ ...read, folder, source });
    });
  }
  for (const { instructions, ...rest } of inline) keep({ ...rest, body: instructions });
  return { skills: [...skills.values()], skipped };
}

function* skillFiles(folder: string, depth: number): Generator<{ folder: string; path: string }> {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  const file = entries.find(({ name }) => name.toLowerCase() === "skill.md");
  if (file) yield { folder, path: join(folder, file.name) };
  for (const entry of file || depth === MAX_DEPTH ? [] : entries) {
    if (!entry.isFile() && !UNSEARCHED.test(entry.name)) yield* skillFiles(join(folder, entry.name), depth + 1);
  }
}

function readOnce(path: string, folderName: string): SkillFile | ConfigFault {
  const stats = attempt(() => statSync(path));
  const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
  const last = known.get(path);
  if (last?.stamp === stamp) return last.read;
  let read: SkillFile | ConfigFault;
  try {
    read = readSkillFile(path, folderName);
  } catch (error) {
    if (!(error instanceof ConfigFault)) throw error;
    read = error;
  }
  known.set(path, { stamp, read });
  return read;
}
