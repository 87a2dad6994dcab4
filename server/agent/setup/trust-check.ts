import type { Env } from "../../base/home.ts";
import { attempt } from "../../base/problem.ts";
import { readProject } from "../../config/trust.ts";
import type { Emit } from "../protocol.ts";
import { untrusted } from "./announce.ts";

/** For the moment before something of a project's runs: it may have changed since it was loaded. */
export class TrustCheck {
  readonly #env: Env;
  readonly #emit: Emit;
  #asked: string | undefined;

  constructor(env: Env, emit: Emit) {
    [this.#env, this.#emit] = [env, emit];
  }

  /** The user is asked about each new content once. */
  holds(cwd: string): boolean {
    const project = attempt(() => readProject(this.#env, cwd));
    if (project && !project.trusted && project.hash !== this.#asked) {
      this.#asked = project.hash;
      this.#emit(untrusted(project));
    }
    return project?.trusted === true;
  }
}
