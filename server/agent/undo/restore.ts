import {
  chmodSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { paced } from "../../base/paced.ts";
import { attempt, fileError, IcodeError } from "../../base/problem.ts";
import { isWithin, realPath, shortPath } from "../../tools/files/target.ts";
import { type Content, foldersAbove, hasContent, missingFolder, sameState } from "./file-state.ts";
import type { Recorder } from "./recorder.ts";
import type { Change } from "./records.ts";

const MAX_NAMED_FAILURES = 10;

/**
 * Takes each file from `before` to `after`, and closes the record that announced it. A file that is neither is left
 * alone, so this can be run again after a kill. `emptied` are the folders to remove if nothing is left in them.
 * Resolves with the changes that were made; the rest are reported.
 */
export async function restore(
  recorder: Recorder,
  record: string,
  changes: Change[],
  emptied: string[] = [],
): Promise<Change[]> {
  const { records, watcher, scope } = recorder;
  const made: Change[] = [];
  const failures: string[] = [];
  const apply = (change: Change): void => {
    const { path, before, after } = change;
    const name = shortPath(path, scope.kit.cwd);
    try {
      const now = recorder.disk().read(path).state;
      if (!sameState(now, after)) {
        if (!sameState(now, before)) throw new IcodeError("changed", `${name} has changed meanwhile.`);
        if (hasContent(after)) put(change, after, records.copies.read(after.hash), name);
        else unlinkSync(path);
      }
      made.push(change);
      watcher.know(path, after);
    } catch (error) {
      failures.push(fileError(`restore ${name}`, error).message);
    }
  };
  // Removals go first, since they may make way.
  await paced(
    changes.filter(({ after }) => !hasContent(after)),
    apply,
  );
  await paced(
    emptied.toSorted((a, b) => b.length - a.length),
    (folder) => {
      if (realPath(folder) === folder && !isWithin(folder, scope.kit.cwd)) attempt(() => rmdirSync(folder));
    },
  );
  await paced(
    changes.filter(({ after }) => hasContent(after)),
    apply,
  );

  if (failures.length) {
    const message = `${failures.length} of the ${changes.length} files could not be restored, and stay as they were.`;
    const detail = failures.slice(0, MAX_NAMED_FAILURES).join("\n");
    scope.emit({ type: "warning", problem: { code: "restore_failed", message, detail } });
  }
  records.append(record, { ends: 0, changes: made });
  return made;
}

/** The folders from a file's own up to `top`. */
export function foldersUpTo(path: string, top: string | undefined): string[] {
  return top ? [...foldersAbove(path)].filter((folder) => isWithin(top, folder)) : [];
}

/** Always by renaming, so that a kill finds the file whole, and another name for the old file keeps its content. */
function put({ path, folderModes }: Change, { kind, mode }: Content, bytes: Buffer | undefined, name: string): void {
  const folder = dirname(path);
  if (!bytes) throw new IcodeError("missing_copy", `The saved copy of ${name} is missing.`);
  if (realPath(folder) !== folder) throw new IcodeError("in_the_way", `A folder of ${name} has become a link.`);
  for (const each of foldersUpTo(path, missingFolder(path)).reverse()) {
    const wanted = folderModes?.[each];
    // A private folder must not come back open to all, and we must be able to fill it.
    mkdirSync(each, wanted && wanted | 0o700);
    if (wanted) attempt(() => chmodSync(each, wanted | 0o700));
  }
  const old = lstatSync(path, { throwIfNoEntry: false });
  if (old?.isDirectory()) removeEmptyFolders(path);
  const temporary = join(folder, `.icode-${process.pid}-restore.tmp`);
  try {
    if (kind === "link") symlinkSync(bytes, temporary);
    else writeFileSync(temporary, bytes, { mode: 0o600, flag: "wx" });
    // Some file systems have neither owners nor modes.
    if (old) attempt(() => lchownSync(temporary, old.uid, old.gid));
    if (kind === "file") attempt(() => chmodSync(temporary, mode));
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function removeEmptyFolders(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeEmptyFolders(join(folder, entry.name));
  }
  rmdirSync(folder);
}
