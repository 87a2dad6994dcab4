import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { attempt, fileError, toProblem } from "../../base/problem.ts";
import type { NewEntry } from "../../sessions/entries.ts";
import { backTo } from "../../sessions/parse.ts";
import type { Scope } from "../scope.ts";

/** The folders of a session that hold what its entries point to. */
const FOLDERS = ["output", "attachments", "agents"];
/** Whatever was queued before one of these has since been taken or given back. */
const FINDS_QUEUE_EMPTY = new Set(["prompt", "tool_result", "turn_end", "rollback"]);
const RAW_CAPTURE = "llm_raw_http.jsonl";

/** Saves a compaction in place of the entries that it folds, other branches included, and removes their files. */
export function commitAndErase(scope: Scope, entry: NewEntry & { type: "compaction" }): void {
  const { journal, folder, parentCallId, emit } = scope;
  const { keptId } = entry.span;
  const recent = journal.log.read((reader) =>
    backTo(reader.branch(), ({ id, type }) => id < keptId && FINDS_QUEUE_EMPTY.has(type)),
  );
  const kept = recent.filter(({ id, type }) => id >= keptId && type !== "compaction");
  journal.commitOver(kept, entry);
  // The folder is the session's, which clears up after its sub-agents in its own time.
  if (parentCallId) return;

  const wanted = JSON.stringify([kept, entry.items.filter(({ kind }) => kind !== "summary" && kind !== "last_words")]);
  // A newer file may belong to a queued message, which no entry names yet.
  const untilMs = recent.findLast(({ type }) => FINDS_QUEUE_EMPTY.has(type))?.at ?? 0;
  try {
    rmSync(join(folder, RAW_CAPTURE), { force: true });
    for (const place of FOLDERS.map((name) => join(folder, name))) {
      for (const name of attempt(() => readdirSync(place)) ?? []) {
        const path = join(place, name);
        if (!wanted.includes(name) && Math.floor(statSync(path).mtimeMs) <= untilMs) rmSync(path, { recursive: true });
      }
    }
  } catch (error) {
    emit({ type: "warning", problem: toProblem(fileError(`erase the compacted turns' files in ${folder}`, error)) });
  }
}
