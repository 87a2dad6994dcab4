import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { attempt, errorCode } from "../../base/problem.ts";

const USUAL_FOLDER_MODE = 0o755;

export const fileStateSchema = z.union([
  /** Nothing is there, or a folder is. */
  z.object({ kind: z.literal("absent") }),
  /** `hash` is git's name for the content, which for a link is its target. */
  z.object({ kind: z.enum(["file", "link"]), hash: z.string().regex(/^[0-9a-f]{40}$/), mode: z.number() }),
  /** Something is there, or may be, of which we have no copy. `unseen`: it lay where snapshots do not look. */
  z.object({ kind: z.literal("unknown"), why: z.enum(["large", "unreadable", "unseen"]) }),
]);
export type FileState = z.infer<typeof fileStateSchema>;
export type Content = Extract<FileState, { hash: string }>;

export const absent: FileState = { kind: "absent" };
export const unreadable: FileState = { kind: "unknown", why: "unreadable" };
export const unseen: FileState = { kind: "unknown", why: "unseen" };
export const large: FileState = { kind: "unknown", why: "large" };

export function hasContent(state: FileState): state is Content {
  return "hash" in state;
}

/** What is unknown equals nothing, not even itself. */
export function sameState(a: FileState, b: FileState): boolean {
  if (!hasContent(a) || !hasContent(b)) return a.kind === "absent" && b.kind === "absent";
  return a.kind === b.kind && a.hash === b.hash && a.mode === b.mode;
}

export function hashOf(bytes: Buffer): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Differs after any change to a file, its mode included. It ends with the time of the change. */
export function fullStamp(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mode}:${stats.mtimeMs}:${stats.ctimeMs}` : "";
}

/** The folders above a path, nearest first. */
export function* foldersAbove(path: string): Generator<string> {
  for (let folder = dirname(path); folder !== path; path = folder, folder = dirname(folder)) yield folder;
}

/** The topmost folder that would have to be made for a file. */
export function missingFolder(path: string): string | undefined {
  return [...foldersAbove(path)].findLast((folder) => !existsSync(folder));
}

/** The modes of those folders that have an unusual one. Undefined if none has. */
export function unusualModes(
  folders: Iterable<string>,
  modeOf = (folder: string): number | undefined => attempt(() => lstatSync(folder).mode & 0o7777),
): Record<string, number> | undefined {
  const modes = [...folders].map((folder) => [folder, modeOf(folder) ?? USUAL_FOLDER_MODE] as const);
  const unusual = modes.filter(([, mode]) => mode !== USUAL_FOLDER_MODE);
  return unusual.length ? Object.fromEntries(unusual) : undefined;
}

/** One look at the disk. It never follows a link, in a path's folders either. */
export class Disk {
  readonly #maxBytes: number;
  readonly #isReal = new Map<string, boolean>();

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** The details of a file or link that can be copied, or else its state. */
  inspect(path: string): { stats?: Stats; state?: FileState } {
    try {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats || stats.isDirectory() || !this.#isRealFolder(dirname(path))) return { state: absent };
      if (!stats.isFile() && !stats.isSymbolicLink()) return { stats, state: unreadable };
      return stats.size > this.#maxBytes ? { stats, state: large } : { stats };
    } catch (error) {
      return { state: /^(ENOENT|ENOTDIR|ELOOP)$/.test(errorCode(error) ?? "") ? absent : unreadable };
    }
  }

  read(path: string): { state: FileState; bytes?: Buffer } {
    const { stats, state } = this.inspect(path);
    if (state || !stats) return { state: state ?? absent };
    try {
      const isLink = stats.isSymbolicLink();
      const bytes = isLink ? readlinkSync(path, "buffer") : readFileSync(path);
      const mode = isLink ? 0 : stats.mode & 0o7777;
      return { state: { kind: isLink ? "link" : "file", hash: hashOf(bytes), mode }, bytes };
    } catch (error) {
      return { state: errorCode(error) === "ENOENT" ? absent : unreadable };
    }
  }

  #isRealFolder(folder: string): boolean {
    const isReal = this.#isReal.get(folder) ?? realpathSync(folder) === folder;
    this.#isReal.set(folder, isReal);
    return isReal;
  }
}
