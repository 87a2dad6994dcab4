import { join } from "node:path";
import { paced } from "../../base/paced.ts";
import { fileError } from "../../base/problem.ts";
import type { Session } from "../session.ts";
import { missingFolder, unusualModes } from "./file-state.ts";
import { type Plan, planUndo, type Step } from "./plan.ts";
import type { UndoCommand } from "./protocol.ts";
import type { Recorder } from "./recorder.ts";
import type { Change } from "./records.ts";
import { foldersUpTo, restore } from "./restore.ts";
import { present } from "./review.ts";
import { findRoute } from "./route.ts";

/**
 * A rollback or a redo. The order is what makes a kill safe: first copies of all that will be overwritten, then a record
 * of what is to be done, then the log's entry, from which on the next opening would finish the job, and last the files.
 */
export async function undo(
  session: Session,
  { to, files, basis }: UndoCommand & { type: "undo" },
  signal: AbortSignal,
): Promise<void> {
  const recorder = await session.changes.recorder;
  const { journal, emit, imageFolder } = session.scope;
  const route = await findRoute(journal, to);
  const { keep, parent, prompt } = route;
  const discarded = journal.history.facts.turns - keep;

  /** Undefined if the user has to be asked first. */
  const agreedPlan = async (): Promise<Plan | undefined> => {
    await recorder.catchUp();
    const plan = await planUndo(recorder, route.tracked, signal);
    const preview = present(recorder, route, plan);
    const isPlain = !plan.gaps.length && !plan.steps.some(({ doubt, obstacle }) => doubt || obstacle);
    if (files === "none" || (basis ? basis === preview.basis : isPlain)) return plan;
    emit({ type: "undo_unsure", to, preview });
    return undefined;
  };
  let plan = await agreedPlan();
  if (plan && prompt && to !== "redo") {
    const mayWrite = session.tasks.hasBackground;
    await session.tasks.stopSince(prompt.at);
    if (mayWrite) plan = await agreedPlan();
  }
  if (!plan) return;

  const steps = plan.steps.filter(
    ({ doubt, obstacle }) => !obstacle && (files === "all" || (files === "own" && !doubt)),
  );
  const { record, changes } = await announce(recorder, steps, signal);
  signal.throwIfAborted();
  const entries = journal.branch(
    parent,
    to === "redo"
      ? { type: "redo", turns: keep, record }
      : { type: "rollback", turns: keep, record, discarded, from: journal.log.tip ?? 0 },
  );
  recorder.leaveRecord();
  let made: Change[] = [];
  try {
    const emptied = new Set(steps.flatMap(({ path, madeFolder }) => foldersUpTo(path, madeFolder)));
    if (record) made = await recorder.watcher.inTurn(() => restore(recorder, record, changes, [...emptied]));
  } finally {
    emit({ type: "opened", session: session.info, entries });
  }

  // The conversation no longer accounts for what was left as it is.
  for (const { path } of plan.steps) recorder.news.add(path, false);
  session.changes.recall(entries);
  for (const { path } of made) {
    recorder.news.forget(path);
    session.tasks.seen.delete(path);
  }
  if (prompt && to !== "redo") {
    const attached = [...(prompt.images ?? []).map(({ name }) => join(imageFolder, name)), ...(prompt.files ?? [])];
    emit({ type: "returned", text: prompt.text, from: prompt.from, ...(attached.length && { files: attached }) });
  }
  const counts = { turns: Math.abs(discarded), restored: made.length, left: plan.steps.length - made.length };
  emit({ type: "undone", isRedo: to === "redo", ...counts, prompt: prompt?.text ?? "" });
}

async function announce(
  recorder: Recorder,
  steps: Step[],
  signal: AbortSignal,
): Promise<{ record?: string; changes: Change[] }> {
  const { records, scope } = recorder;
  const changes = steps.map(({ path, now, wanted, madeFolder, folderModes }) => ({
    path,
    before: now,
    after: wanted,
    madeFolder: missingFolder(path),
    folderModes: folderModes ?? unusualModes(foldersUpTo(path, madeFolder)),
  }));
  if (!changes.length) return { changes };
  try {
    const disk = recorder.disk();
    await paced(steps, ({ path }) => void records.copies.take(path, disk), signal);
    const record = records.create();
    records.append(record, { begins: 0, changes });
    return { record, changes };
  } catch (error) {
    throw fileError(`keep copies of the files in ${scope.folder}, so nothing was changed`, error);
  }
}
