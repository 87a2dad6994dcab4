import { MiB } from "../../../shared/limits.ts";
import { hasContent } from "./file-state.ts";
import type { Recorder } from "./recorder.ts";
import { mergeChanges } from "./records.ts";
import { readPastAtOnce } from "./route.ts";

const MAX_COPY_BYTES = 2048 * MiB;
// Adding up the copies, and reading the whole log, are not for every turn.
const WEIGH_AFTER_BYTES = 64 * MiB;
const SLACK = 1.1;

/**
 * Keeps the records of the latest turns. Older ones are merged into the session's first, so that the files can still
 * go back to its start, though not to the turns in between.
 */
export function prune({ records, scope }: Recorder): void {
  const { copies } = records;
  const most = scope.settings["rollback.snapshots_keep"];
  const names = records.names();
  const isHeavy = copies.addedBytes > WEIGH_AFTER_BYTES && copies.totalBytes > MAX_COPY_BYTES;
  if (copies.addedBytes > WEIGH_AFTER_BYTES) copies.addedBytes = 0;
  if (!isHeavy && names.length <= most * SLACK + 1) return;

  const onDisk = new Set(names);
  const [first, ...later] = readPastAtOnce(scope.journal).tracked.filter(({ record }) => onDisk.has(record));
  if (!first) return;
  const turns = [...new Set(later.map(({ turn }) => turn))];
  const oldestKept = turns.at(-Math.min(most, isHeavy ? Math.ceil(turns.length / 2) : turns.length)) ?? 0;
  const old = later.filter(({ turn }) => turn < oldestKept).map(({ record }) => record);
  // A kill may have left one behind that is merged already.
  const held = records.read(first.record)?.holds ?? [];
  const fresh = old.filter((record) => !held.includes(record));
  const merged = [first.record, ...fresh].flatMap((record) => records.read(record) ?? []);
  records.replace(first.record, [
    { changes: mergeChanges(merged.flatMap(({ changes }) => changes)), holds: [...held, ...fresh] },
    ...[...new Set(merged.flatMap(({ gaps }) => gaps))].map((gap) => ({ gap })),
  ]);

  const kept = new Set([first, ...later.filter(({ turn }) => turn >= oldestKept)].map(({ record }) => record));
  for (const name of names) if (!kept.has(name)) records.remove(name);
  const states = [...kept]
    .flatMap((record) => records.read(record)?.changes ?? [])
    .flatMap(({ before, after }) => [before, after]);
  copies.keepOnly(new Set(states.filter(hasContent).map(({ hash }) => hash)));
}
