import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { writeAtomically } from "../../base/files.ts";
import { configHome, type Env } from "../../base/home.ts";
import { isRecord, parseJson } from "../../base/json.ts";
import { claimFolder } from "../../base/lock.ts";
import { errorCode, fileError, IcodeError } from "../../base/problem.ts";

const VERSION = 1;
// A change holds the lock for a few milliseconds. The gap is random so that two contenders fall out of step.
const LOCK_WAIT = { tries: 200, mostGapMs: 50 };

const grantSchema = z.object({
  id: z.string(),
  /** The working directory in which it holds. */
  project: z.string(),
  kind: z.enum(["command", "file"]),
  /** The command, or the file's resolved path. */
  target: z.string(),
  /** Whether the command may have more arguments at its end. */
  trailing: z.boolean(),
  /** The kinds of concern that the user saw. A call that raises another asks again. */
  concerns: z.array(z.string()),
  created: z.string(),
});
/** A remembered approval. */
export type Grant = z.infer<typeof grantSchema>;

const fileSchema = z.object({ version: z.literal(VERSION), grants: z.array(grantSchema) });

/** The approvals of one session, given its folder, or else those of all projects. Never cached: a revoked one ends at once. */
export class GrantFile {
  readonly #path: string;
  /** One lock serves all the files. A session's own would be held by the icode that has it open. */
  readonly #lockFolder: string;

  constructor(env: Env, sessionFolder?: string) {
    this.#lockFolder = join(configHome(env), "approvals");
    this.#path = sessionFolder ? join(sessionFolder, "approvals.json") : join(this.#lockFolder, "projects.json");
  }

  read(): Grant[] {
    let content: unknown;
    try {
      content = parseJson(readFileSync(this.#path, "utf8").trim());
    } catch (error) {
      if (errorCode(error) === "ENOENT") return [];
      throw fileError(`read ${this.#path}`, error);
    }
    const { data } = fileSchema.safeParse(content);
    if (data) return data.grants;
    const isNewer = isRecord(content) && Number(content.version) > VERSION;
    const fault = isNewer ? "is of a newer format. Upgrade icode" : "is damaged. Mend it or delete it";
    throw new IcodeError("bad_approvals", `${this.#path} ${fault}.`);
  }

  /** A file that cannot be read is left as it is. */
  change(revise: (grants: Grant[]) => Grant[]): Promise<void> {
    return this.#locked(() => {
      const grants = revise(this.read());
      writeAtomically(this.#path, `${JSON.stringify({ version: VERSION, grants }, null, 2)}\n`, { mode: 0o600 });
    });
  }

  /** Whatever state it is in. */
  async remove(): Promise<void> {
    if (existsSync(this.#path)) await this.#locked(() => rmSync(this.#path, { force: true }));
  }

  async #locked(act: () => void): Promise<void> {
    try {
      mkdirSync(this.#lockFolder, { recursive: true, mode: 0o700 });
      let claim = claimFolder(this.#lockFolder);
      for (let tries = 1; "holder" in claim; tries++) {
        if (tries === LOCK_WAIT.tries) {
          throw new IcodeError("busy", `Another icode (process ${claim.holder}) is changing approvals. Try again.`);
        }
        await sleep(Math.random() * LOCK_WAIT.mostGapMs);
        claim = claimFolder(this.#lockFolder);
      }
      try {
        act();
      } finally {
        claim.release();
      }
    } catch (error) {
      throw fileError(`change ${this.#path}`, error);
    }
  }
}
