import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../base/problem.ts";
import type { Entry } from "../../sessions/entries.ts";
import { sameState } from "./file-state.ts";
import type { Recorder } from "./recorder.ts";
import { restore } from "./restore.ts";

/** Only the newest record can be unfinished, since each opening of the session finishes it. */
export async function recover(recorder: Recorder, entries: readonly Entry[]): Promise<void> {
  const { records } = recorder;
  const record = records.names().at(-1);
  const unfinished = (record && records.read(record)?.unfinished) || [];
  if (!record || !unfinished.length) return;
  const pending = unfinished.flatMap(({ changes = [] }) => changes);
  for (const folder of new Set(pending.map(({ path }) => dirname(path)))) removeLeftovers(folder);

  if (entries.some((entry) => (entry.type === "rollback" || entry.type === "redo") && entry.record === record)) {
    await restore(recorder, record, pending);
    return;
  }
  for (const { begins, changes } of unfinished) {
    const found = changes?.map((change) => ({ ...change, after: recorder.disk().read(change.path).state }));
    if (found)
      records.append(record, { ends: begins, changes: found.filter((each) => !sameState(each.before, each.after)) });
  }
  const commands = unfinished.flatMap(({ begins, changes }) => (changes || begins === undefined ? [] : [begins]));
  if (commands.length) await recorder.recoverCommands(record, commands);
}

/** The temporary files of writes whose process is gone. */
function removeLeftovers(folder: string): void {
  for (const name of attempt(() => readdirSync(folder)) ?? []) {
    const pid = Number(/^\.icode-(\d+)-\w+\.tmp$/.exec(name)?.[1]);
    if (pid && (pid === process.pid || !attempt(() => process.kill(pid, 0))))
      rmSync(join(folder, name), { force: true });
  }
}
