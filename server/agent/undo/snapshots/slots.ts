import { mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { digest } from "../../../base/digest.ts";
import { claimFolder } from "../../../base/lock.ts";
import { attempt } from "../../../base/problem.ts";
import { readStored, saveStored } from "../../../base/stored.ts";

const MAX_IDLE_SLOTS = 8;
const MAX_IDLE_MS = 14 * 24 * 60 * 60_000;

const useSchema = z.object({
  version: z.literal(1),
  session: z.string(),
  /** When the latest whole snapshot began. 0: there is none. */
  takenMs: z.number(),
  /** A command has run since, and what it changed is not recorded yet. */
  held: z.boolean(),
});
type Use = Omit<z.infer<typeof useSchema>, "version">;

/** Claims are by process, so those of this one are told apart here. */
const claimedHere = new Set<string>();

/** A folder for the snapshot of one working directory. It has one user at a time, so two sessions there take one each. */
export class Slot {
  readonly folder: string;
  /** As its last user left it. */
  readonly found: Use | undefined;
  readonly #release: () => void;

  constructor(folder: string, release: () => void) {
    [this.folder, this.#release, this.found] = [folder, release, readUse(folder)];
    claimedHere.add(folder);
  }

  note(use: Use): void {
    saveStored(join(this.folder, "use.json"), { version: 1, ...use });
  }

  release(): void {
    claimedHere.delete(this.folder);
    this.#release();
  }
}

/** Undefined if the snapshot was last some other session's, or there is none. */
export function claimOwnSlot(root: string, cwd: string, session: string): Slot | undefined {
  const folders = slotsIn(root).filter((folder) => folder.startsWith(join(root, keyOf(cwd))));
  const own = folders.find((folder) => readUse(folder)?.session === session);
  return own ? claim(own) : undefined;
}

export function claimAnySlot(root: string, cwd: string): Slot {
  for (let number = 0; ; number++) {
    const folder = join(root, `${keyOf(cwd)}-${number}`);
    // A session that was killed during a command still needs its snapshot, to find what the command did.
    const slot = readUse(folder)?.held ? undefined : claim(folder);
    if (slot) return slot;
  }
}

/** A snapshot is only a cache, since each session keeps its own copies of what it may restore. */
export async function pruneSlots(root: string): Promise<void> {
  const newestFirst = slotsIn(root)
    .map((folder) => ({ folder, takenMs: readUse(folder)?.takenMs ?? 0 }))
    .sort((a, b) => b.takenMs - a.takenMs);
  for (const [rank, { folder, takenMs }] of newestFirst.entries()) {
    const slot = rank >= MAX_IDLE_SLOTS || Date.now() - takenMs > MAX_IDLE_MS ? claim(folder) : undefined;
    if (!slot) continue;
    await wipeSlot(folder).finally(() => slot.release());
    attempt(() => rmdirSync(folder));
  }
}

function claim(folder: string): Slot | undefined {
  if (claimedHere.has(folder)) return undefined;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const claimed = claimFolder(folder);
  return "release" in claimed ? new Slot(folder, claimed.release) : undefined;
}

function keyOf(cwd: string): string {
  return digest(cwd).slice(0, 16);
}

function slotsIn(root: string): string[] {
  const names = attempt(() => readdirSync(root)) ?? [];
  return names.filter((name) => /^[0-9a-f]{16}-\d+$/.test(name)).map((name) => join(root, name));
}

function readUse(folder: string): Use | undefined {
  return useSchema.safeParse(attempt(() => readStored(join(folder, "use.json"), 1))).data;
}

/** Empties a slot that this process has claimed. */
export async function wipeSlot(folder: string): Promise<void> {
  // This goes first, so that a half-wiped slot never passes for a whole one.
  for (const name of ["use.json", "notes.json", "git"]) await rm(join(folder, name), { recursive: true, force: true });
}
