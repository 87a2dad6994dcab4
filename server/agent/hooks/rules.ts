import type { Env } from "../../base/home.ts";
import type { Secrets } from "../../base/secrets.ts";
import { ConfigFault, locate } from "../../config/config-file.ts";
import type { ProjectContent } from "../../config/trust.ts";
import { type Diagnostic, type HooksFile, readHooksFile } from "../../extensions/hooks/file.ts";
import { lintMatch } from "../../extensions/hooks/lint.ts";
import { HookRunner } from "../../extensions/hooks/runner.ts";
import { hookSources } from "../../extensions/hooks/sources.ts";
import type { Emit } from "../protocol.ts";
import { TrustCheck } from "../setup/trust-check.ts";

/** The hooks that are in force. */
export class Rules {
  readonly runner: HookRunner;
  files: HooksFile[] = [];
  /** What is wrong with each file that has no good version. */
  faults: string[] = [];
  readonly #env: Env;
  readonly #emit: Emit;
  readonly #lastGood = new Map<string, HooksFile>();
  #told: string[] = [];
  #cwd = "";

  constructor({ env, secrets }: { env: Env; secrets: Secrets }, emit: Emit) {
    [this.#env, this.#emit] = [env, emit];
    const trust = new TrustCheck(env, emit);
    this.runner = new HookRunner({
      ...{ env, secrets },
      warn: (problem): void => emit({ type: "warning", problem }),
      report: (run): void => emit({ type: "hook_run", run }),
      isTrusted: (): boolean => trust.holds(this.#cwd),
    });
  }

  /** `afresh`: the user asked for it. Warnings are given again, and a project that has lost its trust is let go of. */
  load(cwd: string, project: ProjectContent | undefined, afresh: boolean): void {
    const warnings: string[] = [];
    // Or a change to the project, followed by a change of model, would take its guards away. These fail instead.
    const isLapsed = !afresh && cwd === this.#cwd && !project?.trusted;
    const lapsed = isLapsed ? this.files.filter(({ source }) => source.origin === "project") : [];
    [this.faults, this.#cwd] = [[], cwd];
    const read = hookSources(this.#env, project).flatMap((source) => {
      const file = readHooksFile(source);
      const [fault] = file.faults;
      if (!fault) this.#lastGood.set(source.path, file);
      const good = this.#lastGood.get(source.path);
      const place = ({ message, line }: Diagnostic): string => locate(source.path, ConfigFault.quoting(message, line));
      // A guard that never matches would otherwise fail without a word.
      warnings.push(
        ...file.hooks
          .filter(({ enabled }) => enabled)
          .flatMap(lintMatch)
          .map(place),
      );
      if (!fault) return file;
      const message = place(fault);
      warnings.push(`${message} ${good ? "Its last good hooks still apply." : "None of its hooks apply."}`);
      if (!good) this.faults.push(message);
      return good ?? [];
    });
    this.files = [...lapsed, ...read];
    this.runner.use(this.files);
    for (const message of warnings)
      if (afresh || !this.#told.includes(message))
        this.#emit({ type: "warning", problem: { code: "bad_hooks", message } });
    this.#told = warnings;
  }
}
