import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { writeAtomically } from "../base/files.ts";
import { configHome, type Env } from "../base/home.ts";
import { errorCode, fileError, IcodeError } from "../base/problem.ts";
import type { Settings } from "../config/settings.ts";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const SHORT_ID_LENGTH = 12;

/** What is needed to find a session without reading its log. */
const indexSchema = z.object({ version: z.literal(1), cwd: z.string() });

export function shortId(id: string): string {
  return digits(id).slice(0, SHORT_ID_LENGTH);
}

function digits(id: string): string {
  return id.trim().toLowerCase().replaceAll("-", "");
}

export function userSessions(env: Env, settings: Settings): SessionStore {
  return new SessionStore(resolve(configHome(env), settings["storage.session_root_dir"] ?? "", "sessions"));
}

/** Where sessions lie on disk, and how they are found. */
export class SessionStore {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  folder(id: string): string {
    return join(this.#root, id);
  }

  logPath(id: string): string {
    return join(this.#root, id, "log.jsonl");
  }

  writeIndex(id: string, cwd: string): void {
    const index: z.infer<typeof indexSchema> = { version: 1, cwd };
    writeAtomically(this.#indexPath(id), JSON.stringify(index), { mode: 0o600 });
  }

  /** The full id for an id or a short id, in any letter case, with or without hyphens. */
  find(typed: string): string {
    const wanted = digits(typed);
    const id = this.#ids().find((each) => digits(each) === wanted || shortId(each) === wanted);
    if (id && existsSync(this.logPath(id))) return id;
    const message = `There is no session ${typed}. Check the id, or run \`icode -c\` for the latest in this directory.`;
    throw new IcodeError("session_not_found", message);
  }

  /** The session of this directory that was written to last. */
  latest(cwd: string): string {
    const newestFirst = this.#ids()
      .map((id) => ({ id, changedMs: statSync(this.logPath(id), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => b.changedMs - a.changedMs);
    const found = newestFirst.find(({ id, changedMs }) => changedMs && this.#cwdOf(id) === cwd);
    if (found) return found.id;
    throw new IcodeError("session_not_found", `There is no session to continue in ${cwd}. Run \`icode\` to start one.`);
  }

  #indexPath(id: string): string {
    return join(this.#root, id, "index.json");
  }

  #cwdOf(id: string): string | undefined {
    try {
      return indexSchema.parse(JSON.parse(readFileSync(this.#indexPath(id), "utf8"))).cwd;
    } catch {
      // One damaged index must not hide the other sessions. Opening this one by its id writes the index again.
      return undefined;
    }
  }

  #ids(): string[] {
    try {
      return readdirSync(this.#root).filter((name) => UUID.test(name));
    } catch (error) {
      if (errorCode(error) === "ENOENT") return [];
      throw fileError(`list ${this.#root}`, error);
    }
  }
}
