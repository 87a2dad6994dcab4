import { type WorkflowHooks, workflowHooks } from "../agent/hooks/workflow.ts";
import type { Config } from "../agent/setup/config.ts";
import type { Problem } from "../base/problem.ts";
import type { Ending } from "./events.ts";
import type { Host } from "./launch.ts";
import type { WorkflowSession } from "./library.ts";

export interface Beginning {
  session: WorkflowSession;
  runId: string;
  input: string;
  config: Config;
}

/** Tells the user's hooks of runs. A session starts with its first run in this process, and ends with the process. */
export class Lifecycle {
  readonly #host: Host;
  readonly #warn: (problem: Problem) => void;
  /** By session, as they were read for its latest run. */
  readonly #hooks = new Map<string, WorkflowHooks | undefined>();
  /** A run is over without waiting for its last hooks, but whatever comes next does wait. */
  #ending: Promise<void> | undefined;

  constructor(host: Host, warn: (problem: Problem) => void) {
    [this.#host, this.#warn] = [host, warn];
  }

  /** Gives the way to tell of the run's end. */
  async begin({ session, runId, input, config }: Beginning, signal: AbortSignal): Promise<(ending: Ending) => void> {
    const { id: sessionId, cwd, workflow } = session;
    const { project } = config;
    if (project && !project.trusted && (project.settings || project.hooks)) {
      const message = `The settings and hooks of ${cwd} are ignored until you trust it. Run \`icode trust\` there.`;
      this.#warn({ code: "untrusted_project", message });
    }
    await this.#ending;
    await this.#hooks.get(sessionId)?.close();
    const hooks = await workflowHooks({
      ...{ ...this.#host, config, cwd, sessionId },
      emit: (event): void => void (event.type === "warning" && this.#warn(event.problem)),
    });
    const isFirst = !this.#hooks.has(sessionId);
    this.#hooks.set(sessionId, hooks);
    const run = { run_id: runId, workflow_id: workflow.id };
    if (isFirst) await hooks?.fire("session_start", {}, signal);
    await hooks?.fire("workflow_run_start", { ...run, input_text: input }, signal);
    return ({ outcome, reason = null }): void => {
      this.#ending = hooks?.fire("workflow_run_end", { ...run, outcome, reason });
    };
  }

  async close(): Promise<void> {
    await this.#ending;
    for (const hooks of this.#hooks.values()) {
      await hooks?.fire("session_end");
      await hooks?.close();
    }
  }
}
