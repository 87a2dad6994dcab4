import { join } from "node:path";
import { configHome } from "../base/home.ts";
import { type Problem, toProblem } from "../base/problem.ts";
import type { ModelProfile } from "../config/model-profiles.ts";
import type { Model } from "../models/model.ts";
import type { Entry } from "../sessions/entries.ts";
import type { SessionLog } from "../sessions/log.ts";
import { shortId } from "../sessions/store.ts";
import { createToolbox } from "../tools/runner.ts";
import { Approvals } from "./approvals.ts";
import { Journal } from "./journal.ts";
import { loadMemory } from "./memory.ts";
import type { AgentProfile } from "./profiles.ts";
import type { AgentEvent, CoreOptions, SessionInfo } from "./protocol.ts";
import { PromptQueue } from "./queue.ts";
import { checkPrompt, noModel } from "./refusals.ts";
import { Retries } from "./retry.ts";
import { systemPrompt } from "./system-prompt.ts";
import { Turn, type TurnParts } from "./turn.ts";

export interface SessionStart {
  log: SessionLog;
  /** The session's own folder. */
  folder: string;
  entries: readonly Entry[];
  cwd: string;
  agent: AgentProfile;
  model: ModelProfile | undefined;
  maxRetries: number;
  warnings: Problem[];
}

/** An open session: what it works with, and the turn that is running in it. */
export class Session {
  readonly #options: CoreOptions;
  readonly #emit: (event: AgentEvent) => void;
  readonly #parts: TurnParts;
  readonly #fixed: Pick<SessionInfo, "cwd" | "memoryFiles"> & { agent: AgentProfile };
  #profile: ModelProfile | undefined;
  #model: Model | undefined;
  #running: { turn: Turn; ended: Promise<void> } | undefined;

  constructor(start: SessionStart, options: CoreOptions, emit: (event: AgentEvent) => void) {
    const { log, entries, cwd, agent } = start;
    const { env, secrets } = options;
    const memory = loadMemory(agent.memoryFiles, cwd);
    const journal = new Journal(log, entries, emit);
    this.#options = options;
    this.#emit = emit;
    this.#fixed = { cwd, agent, memoryFiles: memory.files.map(({ name }) => name) };
    this.#parts = {
      journal,
      emit,
      system: secrets.mask(systemPrompt(agent, cwd, entries[0]?.at ?? Date.now(), memory.files)),
      model: (): Promise<Model> => this.#connect(),
      toolbox: createToolbox({ cwd, home: configHome(env), outputDir: join(start.folder, "output"), env, secrets }),
      approvals: new Approvals(options.approval, emit),
      queue: new PromptQueue(emit),
      retries: new Retries(start.maxRetries, (activity) => emit({ type: "activity", activity })),
      maxSteps: options.maxSteps ?? Number.POSITIVE_INFINITY,
    };
    this.#setModel(start.model);

    emit({ type: "opened", session: this.#info(), entries });
    // Its process died while it ran.
    if (journal.history.turn === "open") journal.endTurn({ outcome: "interrupted", durationMs: 0 });
    this.#becomeIdle();
    for (const problem of [...start.warnings, ...memory.warnings]) emit({ type: "warning", problem });
  }

  prompt(text: string): void {
    try {
      checkPrompt(text);
      if (this.#running) return void this.#parts.queue.add(text);
      if (!this.#profile) throw noModel();
      const isFirst = !this.#parts.journal.history.title;
      this.#parts.journal.commit({ type: "prompt", text, midTurn: false });
      if (isFirst) this.#emit({ type: "session", session: this.#info() });
      this.#startTurn();
    } catch (error) {
      this.#emit({ type: "returned", text, problem: toProblem(error) });
    }
  }

  continue(): void {
    const { turn } = this.#parts.journal.history;
    if (this.#running) this.#parts.retries.skipWait();
    else if (turn === "interrupted" || turn === "failed") this.#startTurn();
  }

  sendNow(): void {
    if (!this.#parts.queue.isEmpty) this.#running?.turn.cutStep();
  }

  withdraw(): void {
    this.#parts.queue.returnNewest();
  }

  answer(requestId: number, approved: boolean, reason?: string): void {
    this.#parts.approvals.answer(requestId, approved, reason);
  }

  useModel(profile: ModelProfile): void {
    this.#setModel(profile);
    this.#emit({ type: "session", session: this.#info() });
  }

  /** Resolves once the turn has come to rest. */
  async interrupt(): Promise<void> {
    this.#running?.turn.interrupt();
    await this.#running?.ended;
  }

  async close(): Promise<void> {
    await this.interrupt();
    await this.#parts.toolbox.close();
    this.#parts.journal.log.close();
  }

  #startTurn(): void {
    const turn = new Turn(this.#parts);
    const ended = turn.run().then(() => {
      this.#running = undefined;
      this.#parts.queue.returnAll();
      this.#becomeIdle();
    });
    this.#running = { turn, ended };
  }

  #becomeIdle(): void {
    const { turn } = this.#parts.journal.history;
    this.#emit({ type: "activity", activity: { kind: "idle", last: turn === "open" ? undefined : turn } });
  }

  #setModel(profile: ModelProfile | undefined): void {
    this.#profile = profile;
    this.#model = undefined;
    const { cwd, agent } = this.#fixed;
    this.#parts.journal.log.changeSetup({ cwd, agent: agent.name, model: profile?.id ?? "" });
  }

  async #connect(): Promise<Model> {
    if (!this.#profile) throw noModel();
    const { connectModel } = await import("../models/connect.ts");
    this.#model ??= await connectModel(this.#profile, this.#options);
    return this.#model;
  }

  #info(): SessionInfo {
    const { log, history } = this.#parts.journal;
    return {
      ...this.#fixed,
      id: log.id,
      shortId: shortId(log.id),
      title: history.title,
      saved: log.saved,
      agent: this.#fixed.agent.displayName,
      model: this.#profile && { id: this.#profile.id, name: this.#profile.name },
      approval: this.#options.approval,
      toolCount: this.#parts.toolbox.specs.length,
    };
  }
}
