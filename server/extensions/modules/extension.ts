import { unlessAborted } from "../../base/abort.ts";
import { configHome } from "../../base/home.ts";
import type { Surroundings } from "../../tools/shell/node-child.ts";
import type { Found } from "./discovery.ts";
import { type Manifest, manifestSchema, type Request } from "./messages.ts";
import { ExtensionProcess } from "./process.ts";

export const ANSWER_SECONDS = 10;

/** One extension in one directory. If its process is lost, the next call starts another. */
export class Extension {
  readonly id: string;
  readonly #found: Found;
  readonly #surroundings: Surroundings;
  readonly #isTrusted: () => boolean;
  #process: ExtensionProcess | undefined;
  #loaded: Promise<Manifest> | undefined;
  #isClosed = false;

  constructor(found: Found, surroundings: Surroundings, isTrusted: () => boolean) {
    [this.id, this.#found, this.#surroundings, this.#isTrusted] = [found.id, found, surroundings, isTrusted];
  }

  /** The message of a failure completes "The extension …". */
  load(): Promise<Manifest> {
    if (!this.#loaded || !this.#process?.isAlive) this.#loaded = this.#start();
    return this.#loaded;
  }

  async ask(request: Request, seconds: number, signal: AbortSignal): Promise<unknown> {
    // Running code may import more of the project at any time.
    this.#checkTrust();
    await unlessAborted(this.load(), signal);
    return this.#process?.ask(request, seconds, signal);
  }

  close(): void {
    this.#isClosed = true;
    this.#process?.end();
  }

  #checkTrust(): void {
    if (this.#found.origin === "project" && !this.#isTrusted())
      throw new Error("was not run: the project has changed. Trust it again, or use /reload");
  }

  async #start(): Promise<Manifest> {
    if (this.#isClosed) throw new Error("was stopped");
    this.#checkTrust();
    const [{ id, path, entry }, { cwd, env }] = [this.#found, this.#surroundings];
    const started = new ExtensionProcess(id, this.#surroundings);
    this.#process = started;
    try {
      const given = await started.ask({ type: "load", id, path, entry, cwd, home: configHome(env) }, ANSWER_SECONDS);
      const { data, error } = manifestSchema.safeParse(given);
      if (data) return data;
      throw new Error(`registered something wrongly: ${error.issues[0]?.message}`);
    } catch (error) {
      started.end();
      throw error;
    }
  }
}
