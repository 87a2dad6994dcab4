import { randomUUID } from "node:crypto";
import { constants, createReadStream, createWriteStream, existsSync, mkdirSync, renameSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { isRecord, parseJson } from "../../base/json.ts";
import { errorCode, fileError, IcodeError } from "../../base/problem.ts";
import { lockSession } from "../../sessions/lock.ts";
import { type SessionStore, titleIn } from "../../sessions/store.ts";

/** Not its remembered approvals, its lock or its record of processes. */
const INHERITED = ["prompts.txt", "attachments", "output", "agents", "undo"];

/** Copies a session that nothing is writing to. Resolves with the id of the copy. */
export async function forkSession(store: SessionStore, id: string): Promise<string> {
  const fork = randomUUID();
  const [from, to] = [store.folder(id), store.folder(fork)];
  const mode = constants.COPYFILE_FICLONE;
  try {
    mkdirSync(to, { mode: 0o700 });
    const filter = (path: string): boolean => !basename(path).startsWith("lock.");
    for (const name of INHERITED) {
      if (existsSync(join(from, name))) await cp(join(from, name), join(to, name), { recursive: true, mode, filter });
    }
    const index = store.readIndex(id);
    if (index)
      store.writeIndex(fork, index.cwd, {
        ...index,
        customTitle: `${titleIn(index).replace(/ \(fork\)$/, "")} (fork)`,
      });
    // A folder without a log is not a session, so the log comes last.
    const draft = join(to, "log.part");
    await pipeline(
      createReadStream(store.logPath(id), "utf8"),
      (chunks) => renamed(chunks, id, fork),
      createWriteStream(draft, { mode: 0o600 }),
    );
    renameSync(draft, store.logPath(fork));
    return fork;
  } catch (error) {
    await rm(to, { recursive: true, force: true });
    throw fileError(`copy the session to ${to}`, error);
  }
}

/** The id is in the header, and in the paths of attachments and long output, which must outlive the original. */
async function* renamed(chunks: AsyncIterable<string>, id: string, fork: string): AsyncGenerator<string> {
  // A reply may be signed, and has to stay as it is.
  const rename = (value: unknown): unknown => {
    if (typeof value === "string") return value.replaceAll(id, fork);
    if (Array.isArray(value)) return value.map(rename);
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, key === "reply" ? each : rename(each)]));
  };
  const renameLine = (line: string): string => {
    const entry = line.includes(id) && parseJson(line.trim());
    return entry ? JSON.stringify(rename(entry)) : line;
  };
  let rest = "";
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf("\n") + 1;
    if (end) yield (rest + chunk.slice(0, end)).split("\n").map(renameLine).join("\n");
    rest = end ? chunk.slice(end) : rest + chunk;
  }
  yield renameLine(rest);
}

/** Refuses one that a process has open. */
export async function deleteSession(store: SessionStore, id: string): Promise<void> {
  const folder = store.folder(id);
  const doomed = join(store.root, `.deleted-${id}`);
  try {
    const unlock = lockSession(folder);
    try {
      // In one step, so that nobody opens half a session.
      renameSync(folder, doomed);
    } finally {
      unlock();
    }
    await rm(doomed, { recursive: true, force: true });
  } catch (error) {
    if (errorCode(error) !== "session_in_use") throw fileError(`delete ${folder}`, error);
    throw new IcodeError("session_in_use", "That session is open in another icode. Exit that one, then delete it.");
  }
}
