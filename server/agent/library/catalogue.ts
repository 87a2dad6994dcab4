import { readFileSync, statSync } from "node:fs";
import { paced } from "../../base/paced.ts";
import { attempt } from "../../base/problem.ts";
import { type SessionStore, shortId, titleIn } from "../../sessions/store.ts";
import type { SessionSummary } from "./protocol.ts";

const MAX_RECENT_FOLDERS = 8;

/** Newest first. It reads each index, and of a log no more than the first line. */
export async function listSessions(store: SessionStore, ids: string[] = store.ids()): Promise<SessionSummary[]> {
  const summaries: SessionSummary[] = [];
  await paced(ids, (id) => {
    const log = store.logFacts(id);
    if (!log) return;
    const index = store.readIndex(id);
    const header = index?.frontEnd ? undefined : store.readHeader(id);
    summaries.push({
      id,
      shortId: shortId(id),
      title: titleIn(index ?? {}),
      cwd: index?.cwd ?? header?.cwd ?? "",
      usedMs: log.usedMs,
      turns: index?.turns,
      bytes: log.bytes + (index?.otherBytes ?? 0),
      frontEnd: index?.frontEnd ?? header?.frontEnd ?? "tui",
      isDamaged: !index && !header,
    });
  });
  return summaries.sort((a, b) => b.usedMs - a.usedMs);
}

/** The ids of the sessions with `text` in a prompt, in any letter case. */
export async function searchPrompts(store: SessionStore, text: string, signal?: AbortSignal): Promise<string[]> {
  const wanted = text.toLowerCase();
  const ids: string[] = [];
  const search = (id: string): void => {
    if (
      attempt(() => readFileSync(store.promptsPath(id), "utf8"))
        ?.toLowerCase()
        .includes(wanted)
    )
      ids.push(id);
  };
  await paced(store.ids(), search, signal);
  return ids;
}

export async function recentFolders(store: SessionStore): Promise<string[]> {
  const folders: string[] = [];
  for (const folder of new Set((await listSessions(store)).map(({ cwd }) => cwd))) {
    if (attempt(() => statSync(folder).isDirectory()) && folders.push(folder) === MAX_RECENT_FOLDERS) break;
  }
  return folders;
}
