import { setImmediate as nextTurn } from "node:timers/promises";
import type { SessionLog } from "../../sessions/log.ts";
import { shortPath } from "../../tools/files/target.ts";
import { changeOf, planUndo } from "../undo/plan.ts";
import type { Recorder } from "../undo/recorder.ts";
import type { Tracked } from "../undo/route.ts";
import type { ListedChange } from "./protocol.ts";

/** The records on the branch that ends with `tip`, oldest first. */
const known = new WeakMap<SessionLog, { tip: number | null; tracked: Tracked[] }>();

/** Nobody waits for this, so a long log is read a page at a time between keys, and only what is new the next time. */
async function trackedIn(log: SessionLog): Promise<Tracked[]> {
  const [before, { tip }] = [known.get(log), log];
  let tracked: Tracked[] = [];
  for (let next = tip; next !== null; await nextTurn()) {
    const page = await log.page(next);
    const seen = page.findIndex(({ id }) => id === before?.tip);
    const found = page
      .slice(seen + 1)
      .flatMap((entry) => (entry.type === "tracked" ? { record: entry.record, turn: 0 } : []));
    tracked = [...(seen >= 0 && before ? before.tracked : []), ...found, ...tracked];
    next = seen >= 0 ? null : (page[0]?.parent ?? null);
  }
  known.set(log, { tip, tracked });
  return tracked;
}

export async function changedFiles(recorder: Recorder): Promise<ListedChange[]> {
  const { journal, kit } = recorder.scope;
  if (recorder.records.names().length === 0) return [];
  const { steps } = await planUndo(recorder, await trackedIn(journal.log));
  return steps.map((step) => ({ name: shortPath(step.path, kit.cwd), change: changeOf(step) }));
}
