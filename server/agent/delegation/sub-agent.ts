import { setMaxListeners } from "node:events";
import { join } from "node:path";
import type { Problem } from "../../base/problem.ts";
import { type AgentProfile, asSubAgent } from "../../config/agents.ts";
import { SessionLog } from "../../sessions/log.ts";
import { SessionStore } from "../../sessions/store.ts";
import type { Outcome } from "../../tools/tool.ts";
import type { CallHooks, Toolbox } from "../../tools/toolbox.ts";
import { makeTurn } from "../external/make-turn.ts";
import { Journal } from "../journal.ts";
import type { AgentEvent } from "../protocol.ts";
import { Scope } from "../scope.ts";
import type { Session } from "../session.ts";
import { assembleKit } from "../setup/kit.ts";
import { Report } from "./report.ts";

/** One task of a sub-agent: a conversation of its own, with a log of its own in the session's folder. */
export class SubAgent {
  readonly #session: Session;
  readonly #scope: Scope;
  readonly #prompt: string;
  readonly #signal: AbortSignal;
  readonly #report: Report;

  constructor(
    session: Session,
    profile: AgentProfile,
    prompt: string,
    hooks: Pick<CallHooks, "callId" | "signal" | "onOutput">,
  ) {
    const { options, folder, kit: parent } = session.scope;
    [this.#session, this.#prompt, this.#signal] = [session, prompt, hooks.signal];
    // The calls of one reply share it, and Node would print a warning at the eleventh.
    setMaxListeners(0, hooks.signal);
    this.#report = new Report(hooks.onOutput);
    const emit = (event: AgentEvent): void => {
      this.#report.apply(event);
      if (event.type === "warning" || event.type === "window_too_small") session.scope.emit(event);
    };
    const agent = asSubAgent(profile, parent.agent);
    const kit = assembleKit({ ...parent, agent, chosenModel: parent.profile }, options.secrets, options.env);
    for (const problem of kit.warnings) emit({ type: "warning", problem });
    const log = new SessionLog(
      new SessionStore(join(folder, "agents")),
      options.frontEnd,
      session.scope.journal.log.setup,
    );
    this.#scope = new Scope({
      ...{ options, emit, folder, kit },
      addons: session.addons,
      journal: new Journal(log, [], emit),
      parentCallId: hooks.callId,
      makeToolbox: (scope: Scope): Toolbox => session.tasks.toolbox(scope),
    });
  }

  /** Starts the task, or carries on after a failure. Resolves with why it failed, if it did. */
  async run(): Promise<Problem | undefined> {
    const [scope, signal] = [this.#scope, this.#signal];
    const { addons, approvals, changes } = this.#session;
    signal.throwIfAborted();
    if (!scope.journal.log.saved) scope.journal.commit({ type: "prompt", text: this.#prompt, midTurn: false });
    const maxSteps = scope.settings["agent.worker_max_turns"];
    const turn = makeTurn({ scope, addons, approvals, changes, maxSteps }, this.#session.scope.kit.agent);
    const interrupt = (): void => turn.interrupt();
    signal.addEventListener("abort", interrupt);
    await turn.run();
    signal.removeEventListener("abort", interrupt);
    signal.throwIfAborted();
    return this.#report.problem;
  }

  outcome(problem: Problem | undefined): Outcome {
    const { answer, steps, calls, usage } = this.#report;
    const view = { kind: "agent", steps, calls, usage, log: this.#scope.journal.log.id } as const;
    if (!problem) return { text: answer || "The sub-agent finished without a word.", view };
    const detail = problem.detail ? `\n${problem.detail}` : "";
    const sofar = calls ? `\nIts ${calls} tool calls may have taken effect.` : "";
    return {
      status: "failed",
      text: `The sub-agent failed. ${problem.message}${detail}${sofar}${answer && `\nIt had said:\n${answer}`}`,
      view,
    };
  }

  async close(): Promise<void> {
    await this.#scope.toolbox.close();
    this.#scope.journal.log.close();
  }
}
