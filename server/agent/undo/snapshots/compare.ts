import { lstatSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { paced } from "../../../base/paced.ts";
import { attempt } from "../../../base/problem.ts";
import { isWithin } from "../../../tools/files/target.ts";
import type { Copies } from "../copies.ts";
import { Disk, type FileState, foldersAbove, hasContent, sameState, unseen } from "../file-state.ts";
import type { Change } from "../records.ts";
import type { Snapshot, Survey } from "./snapshot.ts";

// A file's times come from a clock that lags by up to one tick of the kernel.
const CLOCK_LAG_MS = 10;

/**
 * The real changes among what a survey found. `known` has the states that our own tools left since the snapshot.
 *
 * A file that the snapshot lacks need not be new: it may have been ignored, or elsewhere. To take that for "absent"
 * would have a rollback delete it.
 */
export async function changesIn(
  { found, sinceMs }: Survey,
  snapshot: Snapshot,
  known: Map<string, FileState>,
): Promise<Change[]> {
  const { place } = snapshot;
  const disk = new Disk(place.maxFileBytes);
  const isOld = (timeMs: number): boolean => timeMs > 0 && timeMs < sinceMs - CLOCK_LAG_MS;
  const befores = [...found.map(({ before }) => before), ...known.values()];
  const contents = new Set(befores.filter(hasContent).map(({ hash }) => hash));
  const newFolders = new Map<string, boolean>();
  const isNewFolder = (folder: string): boolean => {
    const isNew = newFolders.get(folder) ?? (attempt(() => lstatSync(folder).birthtimeMs) ?? 0) >= sinceMs;
    newFolders.set(folder, isNew);
    return isNew && folder !== place.cwd && isWithin(place.cwd, folder);
  };

  const changes: Change[] = [];
  await paced(found, ({ path, before: indexed, state, changedMs, bornMs }) => {
    const before = known.get(path) ?? indexed;
    const after = state ?? disk.read(path).state;
    if (sameState(before, after) || (before === unseen && isOld(changedMs))) return;
    const folderModes = after.kind === "absent" ? snapshot.folderModesAbove(path) : undefined;
    if (before.kind !== "absent") return void changes.push({ path, before, after, folderModes });
    const wasMoved = hasContent(after) && contents.has(after.hash);
    if (wasMoved || !(isOld(bornMs) || isOld(changedMs))) {
      changes.push({ path, before, after, madeFolder: [...foldersAbove(path)].findLast(isNewFolder) });
    } else if (!isOld(changedMs)) changes.push({ path, before: unseen, after });
  });
  return changes;
}

/** Keeps a copy of what each file was, so that the session no longer depends on the snapshot. */
export async function secure(changes: Change[], { git, slot }: Snapshot, copies: Copies): Promise<void> {
  const hashes = new Set(changes.flatMap(({ before }) => (hasContent(before) ? before.hash : [])));
  const lacking = [...hashes].filter((hash) => !copies.has(hash));
  if (lacking.length) await git.readObjects(lacking, (hash, bytes) => copies.add(hash, bytes));

  // A file that seems new may have been there all along, hidden by rules that changed with it.
  for (const { path, before } of changes) {
    if (basename(path) !== ".gitignore" || before.kind !== "file") continue;
    const folder = dirname(path);
    const nameOf = (change: Change): string => `./${relative(folder, change.path)}`;
    const made = changes.filter((change) => change.before.kind === "absent" && isWithin(folder, change.path));
    if (!made.length) continue;
    const args = ["-c", `core.excludesFile=${copies.path(before.hash)}`, "check-ignore", "--no-index", "-z", "--stdin"];
    // Any folder without rules of its own will do.
    const hidden = new Set(await git.run(args, { input: made.map(nameOf), workTree: join(slot.folder, "git/refs") }));
    for (const change of made) if (hidden.has(nameOf(change))) change.before = unseen;
  }
}
