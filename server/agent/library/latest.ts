import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files.ts";
import { attempt } from "../../base/problem.ts";
import type { SessionStore } from "../../sessions/store.ts";

// A large library keeps a note of its latest sessions, so that a list can show them before it has read the rest. The
// note only ever says where to look first: if it is lost or out of date, nothing is wrong but the first moment's order.
const HEADING = "version 1";
const NOTED = 60;
const LARGE_FROM = 200;

const pathIn = (store: SessionStore): string => join(store.root, "latest.txt");

/** None if there is no note. */
export function readLatest(store: SessionStore): string[] {
  const [heading, ...ids] = attempt(() => readFileSync(pathIn(store), "utf8"))?.split("\n") ?? [];
  const newestFirst = heading === HEADING ? ids.filter((id) => /^[\da-f-]{36}$/.test(id)).reverse() : [];
  return [...new Set(newestFirst)].slice(0, NOTED);
}

/** `ids` are all that there are, newest first. */
export function writeLatest(store: SessionStore, ids: string[]): void {
  if (ids.length < LARGE_FROM && !existsSync(pathIn(store))) return;
  const lines = [HEADING, ...ids.slice(0, NOTED).reverse(), ""];
  attempt(() => writeAtomically(pathIn(store), lines.join("\n"), { mode: 0o600 }));
}

export function noteLatest(store: SessionStore, id: string): void {
  if (existsSync(pathIn(store))) attempt(() => appendFileSync(pathIn(store), `${id}\n`));
}
