import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { paced } from "../../base/paced.ts";
import { attempt } from "../../base/problem.ts";
import type { Copies } from "./copies.ts";
import { type FileState, foldersAbove, hasContent, sameState } from "./file-state.ts";
import type { Gap } from "./phrases.ts";
import type { ChangedFile } from "./protocol.ts";
import type { Recorder } from "./recorder.ts";
import { type Change, mergeChanges, type Records } from "./records.ts";
import type { Tracked } from "./route.ts";

/** One file that is not as it was. */
export interface Step extends Pick<ChangedFile, "path" | "doubt" | "obstacle">, Pick<Change, "folderModes"> {
  now: FileState;
  wanted: FileState;
  /** The topmost folder to remove with it, if nothing else is there. */
  madeFolder: string | undefined;
}

export interface Plan {
  steps: Step[];
  gaps: Gap[];
}

/** From how it would be restored to how it is now. */
export function changeOf({ wanted, now }: Step): ChangedFile["change"] {
  return wanted.kind === "absent" ? "added" : now.kind === "absent" ? "deleted" : "modified";
}

/** What it would take to undo these records. It changes nothing. */
export async function planUndo(recorder: Recorder, tracked: Tracked[], signal?: AbortSignal): Promise<Plan> {
  const { changes, gaps } = await gather(recorder.records, tracked);
  const disk = recorder.disk();
  const steps = new Map<string, Step>();
  const consider = ({ path, before: wanted, after, doubt, madeFolder, folderModes }: Change): void => {
    // We left it as we found it, so whatever has happened to it is not ours to undo.
    if (!doubt && sameState(wanted, after)) return;
    const now = disk.read(path).state;
    if (sameState(now, wanted)) return;
    const obstacle = obstacleOf(path, [wanted, now], recorder.records.copies);
    steps.set(path, {
      path,
      now,
      wanted,
      madeFolder,
      folderModes,
      obstacle,
      doubt: doubt ?? (sameState(now, after) ? undefined : "since"),
    });
  };
  await paced(mergeChanges(changes), consider, signal);

  const checkWay = (step: Step): void => {
    if (step.obstacle || step.wanted.kind === "absent") return;
    for (const path of inTheWayOf(step.path)) {
      const other = steps.get(path);
      if (other?.wanted.kind === "absent" && !other.obstacle) step.doubt ??= other.doubt;
      else {
        step.obstacle = "in_the_way";
        break;
      }
    }
  };
  await paced(steps.values(), checkWay, signal);
  return { steps: [...steps.values()].sort((a, b) => (a.path < b.path ? -1 : 1)), gaps };
}

async function gather(records: Records, tracked: Tracked[]): Promise<{ changes: Change[]; gaps: Gap[] }> {
  const all = await records.readAll(tracked.map(({ record }) => record));
  const read = tracked.map((each, index) => ({ ...each, found: all[index] }));
  const held = new Set(read.flatMap(({ found }) => found?.holds ?? []));
  const lost = [...new Set(read.filter(({ found, record }) => !found && !held.has(record)).map(({ turn }) => turn))];
  const gaps = read.flatMap(({ turn, found }) =>
    (found?.gaps ?? []).map((gap): Gap => (turn ? `Turn ${turn}: ${gap}` : (gap as Gap))),
  );
  if (lost.length) {
    const whose = lost.includes(0)
      ? "the rollback"
      : (`${lost.length > 1 ? "turns" : "turn"} ${ranges(lost)}` as const);
    gaps.unshift(`The changes of ${whose} cannot be undone: their record was pruned, or is missing.`);
  }
  return { changes: read.flatMap(({ found }) => found?.changes ?? []), gaps: [...new Set(gaps)] };
}

/** As in "2-5, 9". */
function ranges(numbers: number[]): string {
  const all = new Set(numbers);
  const ends = numbers.filter((number) => !all.has(number + 1));
  const starts = numbers.filter((number) => !all.has(number - 1));
  return starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`)).join(", ");
}

function obstacleOf(path: string, [wanted, now]: [FileState, FileState], copies: Copies): Step["obstacle"] {
  if (/[/\\]\.git([/\\]|$)/i.test(path)) return "git";
  if (wanted.kind === "unknown") return wanted.why;
  // Nothing is overwritten that a redo could not bring back.
  if (now.kind === "unknown") return now.why;
  return hasContent(wanted) && !copies.read(wanted.hash) ? "missing" : undefined;
}

/** A file where one of its folders should be, or the files of a folder that has taken its place. */
function* inTheWayOf(path: string): Generator<string> {
  const isFolder = (each: string): boolean | undefined => attempt(() => lstatSync(each).isDirectory());
  const blocker = [...foldersAbove(path)].findLast((folder) => isFolder(folder) === false);
  if (blocker) return yield blocker;
  for (const folders = isFolder(path) ? [path] : []; folders.length; ) {
    const folder = folders.pop() ?? path;
    const entries = attempt(() => readdirSync(folder, { withFileTypes: true }));
    if (!entries) yield folder;
    for (const entry of entries ?? []) {
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else yield join(folder, entry.name);
    }
  }
}
