import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { configHome, type Env } from "../../base/home.ts";
import { withFolder } from "../../base/lock.ts";
import { fileError, IcodeError } from "../../base/problem.ts";
import { readStored, saveStored } from "../../base/stored.ts";

const VERSION = 1;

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
    const content = readStored(this.#path, VERSION);
    if (!content) return [];
    const { data } = fileSchema.safeParse(content);
    if (data) return data.grants;
    throw new IcodeError("bad_approvals", `${this.#path} is damaged. Mend it or delete it.`);
  }

  /** A file that cannot be read is left as it is. */
  change(revise: (grants: Grant[]) => Grant[]): Promise<void> {
    return this.#locked(() => saveStored(this.#path, { version: VERSION, grants: revise(this.read()) }, { indent: 2 }));
  }

  /** Whatever state it is in. */
  async remove(): Promise<void> {
    if (existsSync(this.#path)) await this.#locked(() => rmSync(this.#path, { force: true }));
  }

  async #locked(act: () => void): Promise<void> {
    const busy = (holder: number): Error =>
      new IcodeError("busy", `Another icode (process ${holder}) is changing approvals. Try again.`);
    try {
      await withFolder(this.#lockFolder, act, busy);
    } catch (error) {
      throw fileError(`change ${this.#path}`, error);
    }
  }
}
