import { randomUUID } from "node:crypto";
import { constants, existsSync, mkdirSync, renameSync } from "node:fs";
import { copyFile, cp, open, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { errorCode, fileError, IcodeError } from "../../base/problem.ts";
import { lockSession } from "../../sessions/lock.ts";
import { type SessionStore, titleIn } from "../../sessions/store.ts";

/** Not its remembered approvals, its lock or its record of processes. */
const INHERITED = ["prompts.txt", "attachments", "output", "agents", "undo"];
const HEADER_BYTES = 64 * 1024;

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
    await copyFile(store.logPath(id), draft, mode);
    const file = await open(draft, "r+");
    try {
      const { buffer } = await file.read(Buffer.alloc(HEADER_BYTES), 0, HEADER_BYTES, 0);
      const at = buffer.indexOf(id);
      if (at >= 0) await file.write(fork, at);
    } finally {
      await file.close();
    }
    renameSync(draft, store.logPath(fork));
    return fork;
  } catch (error) {
    await rm(to, { recursive: true, force: true });
    throw fileError(`copy the session to ${to}`, error);
  }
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
