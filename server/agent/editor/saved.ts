import type { Env } from "../../base/home.ts";
import { loadSettings } from "../../config/settings.ts";
import { type SessionStore, userSessions } from "../../sessions/store.ts";
import { listSessions } from "../library/catalogue.ts";
import { deleteSession } from "../library/folders.ts";
import type { SessionSummary } from "../library/protocol.ts";

async function storeOf(env: Env): Promise<SessionStore> {
  return userSessions(env, (await loadSettings(env)).settings);
}

/** The conversations that can be opened, newest first, for a front end that may have no session open. */
export async function savedSessions(env: Env): Promise<SessionSummary[]> {
  const all = await listSessions(await storeOf(env));
  return all.filter(({ frontEnd, isDamaged }) => frontEnd !== "workflow" && !isDamaged);
}

/** This process must not have it open: the lock only keeps other processes out. */
export async function deleteSaved(env: Env, id: string): Promise<void> {
  const store = await storeOf(env);
  await deleteSession(store, store.find(id));
}
