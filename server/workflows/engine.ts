import { basename, resolve } from "node:path";
import type { ApprovalMode } from "../agent/approval/protocol.ts";
import { loadConfig } from "../agent/setup/config.ts";
import { errorCode, IcodeError, toProblem } from "../base/problem.ts";
import { expandHome } from "../base/tilde.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { Attendant } from "./attendant.ts";
import { discover } from "./discovery.ts";
import type { RunEvent } from "./events.ts";
import { type Host, type Launch, launch, loadTrusted, sourceOf, untrusted } from "./launch.ts";
import { type Library, openLibrary, type WorkflowSession } from "./library.ts";
import { Lifecycle } from "./lifecycle.ts";
import type { RunFacts, Target, WorkflowCommand, WorkflowEvent } from "./protocol.ts";
import type { RunRecord } from "./records.ts";
import type { Run } from "./run.ts";
import { masked, readSource, type Source } from "./source.ts";
import { Story } from "./story.ts";
import { Transcripts } from "./transcripts.ts";
import { isTrusted, knownTitle } from "./trust.ts";

type Plan = Pick<Launch, "cwd" | "source" | "session" | "run">;

interface Live {
  attendant: Attendant;
  loading: AbortController;
  /** Set once the workflow has loaded. */
  run?: Run;
  over: Promise<void>;
}

export interface Engine {
  send(command: WorkflowCommand): void;
  /** Cancels the run, which can then be resumed. */
  close(): Promise<void>;
}

export async function openEngine(host: Host, emit: (event: WorkflowEvent) => void): Promise<Engine> {
  return new Workflows(host, await openLibrary(host.env), emit);
}

/** Workflows for a front end with a person at it: commands in, events out. */
class Workflows implements Engine {
  readonly #host: Host;
  readonly #library: Library;
  readonly #emit: (event: WorkflowEvent) => void;
  #inspecting: AbortController | undefined;
  #live: Live | undefined;
  readonly #transcripts: Transcripts;
  readonly #lifecycle: Lifecycle;

  constructor(host: Host, library: Library, emit: (event: WorkflowEvent) => void) {
    [this.#host, this.#library, this.#emit] = [host, library, emit];
    this.#transcripts = new Transcripts(emit);
    this.#lifecycle = new Lifecycle(host, (problem) => emit({ type: "warning", problem }));
  }

  send(command: WorkflowCommand): void {
    this.#handle(command).catch((error) =>
      this.#emit({ type: "refused", command: command.type, problem: toProblem(error) }),
    );
  }

  async close(): Promise<void> {
    this.#inspecting?.abort();
    this.send({ type: "cancel" });
    await this.#live?.over.catch(() => {});
    await this.#lifecycle.close();
  }

  async #handle(command: WorkflowCommand): Promise<void> {
    const [library, emit, live, { env }] = [this.#library, this.#emit, this.#live, this.#host];
    switch (command.type) {
      case "list": {
        const { workflows, skipped } = discover(env, command.cwd);
        return emit({
          type: "listed",
          workflows: workflows.map((each) => ({ ...each, title: knownTitle(env, each) })),
          skipped,
        });
      }
      case "list_sessions":
        return emit({
          type: "sessions",
          sessions: library.sessions().map((each) => ({ ...each, runs: library.runs(each.id) })),
        });
      case "delete_session":
        library.remove(command.sessionId);
        return this.#handle({ type: "list_sessions" });
      case "inspect":
        return this.#inspect(command.target, command.trust);
      case "open_run": {
        const record = library.record(command.sessionId, command.runId);
        return emit({ type: "run", ...this.#facts(library.session(command.sessionId), record, record.events()) });
      }
      case "watch":
        return this.#transcripts.watch(library.record(command.sessionId, command.runId), command.transcript);
      case "start": {
        const { target, input, model, approval } = command;
        return this.#occupy(approval, async () => ({ ...(await this.#resolve(target)), run: { input, model } }));
      }
      case "resume":
        return this.#occupy(command.approval, () => this.#planResumption(command));
      case "retry":
        return live?.run?.retry(command);
      case "cancel":
        live?.loading.abort(new IcodeError("cancelled", "The run was not started."));
        return live?.run?.cancel("user");
      case "reply":
        return live?.attendant.reply(command.reply);
      case "set_approval":
        return live?.attendant.setApproval(command.mode);
    }
  }

  async #resolve({
    workflow,
    cwd,
    sessionId,
  }: Target): Promise<{ cwd: string; source: Source; session?: WorkflowSession }> {
    const { env, secrets } = this.#host;
    const session = sessionId === undefined ? undefined : this.#library.session(sessionId);
    const source = await (session ? sourceOf(env, session) : readSource(workflow));
    const found = { cwd: resolveWorkdir(resolve(expandHome(cwd, env))), session };
    await loadConfig(this.#host, found.cwd);
    return { ...found, source: masked(source, secrets) };
  }

  async #inspect(target: Target, trust: string | undefined): Promise<void> {
    this.#inspecting?.abort();
    this.#inspecting = new AbortController();
    const { signal } = this.#inspecting;
    const emit = (event: WorkflowEvent): void => void (signal.aborted || this.#emit(event));
    let source: Source | undefined;
    try {
      const resolved = await this.#resolve(target);
      source = resolved.source;
      const trusts = trust === source.hash;
      if (!trusts && !isTrusted(this.#host.env, source)) throw untrusted(source);
      emit({ type: "inspected", state: "loading", source });
      const { worker, graph } = await loadTrusted({ ...this.#host, ...resolved, trusts, signal });
      worker.stop();
      emit({ type: "inspected", state: "ready", source, graph });
    } catch (error) {
      if (errorCode(error) === "workflow_untrusted") emit({ type: "inspected", state: "untrusted", source });
      else emit({ type: "inspected", state: "broken", source, problem: toProblem(error) });
    }
  }

  async #planResumption({
    sessionId,
    runId,
    accepted,
  }: WorkflowCommand & { type: "resume" }): Promise<Plan | undefined> {
    const [session, record] = [this.#library.session(sessionId), this.#library.record(sessionId, runId)];
    const { source, cwd } = await this.#resolve({ ...session, sessionId });
    if (!isTrusted(this.#host.env, source)) throw untrusted(source);
    const { sourceHash } = new Story(record.events());
    if (!sourceHash || [sourceHash, accepted].includes(source.hash)) return { cwd, source, session, run: record };
    this.#emit({ type: "changed", sessionId, runId, hash: source.hash });
    return undefined;
  }

  #occupy(approval: ApprovalMode, plan: () => Promise<Plan | undefined>): Promise<void> {
    if (this.#live) throw new IcodeError("busy", "A run is going on. Let it finish, or cancel it.");
    const emit = this.#emit;
    const attendant = new Attendant(approval, (event) => emit({ type: "prompting", event }));
    const loading = new AbortController();
    const warned = new Set<string>();
    const go = async (): Promise<void> => {
      const planned = await plan();
      if (!planned) return;
      const { session, record, past, run, finish } = await launch({
        ...{ ...this.#host, ...planned, trusts: false, signal: loading.signal, approval, attendant },
        lifecycle: this.#lifecycle,
        tell: (event: RunEvent): void => emit({ type: "happened", event }),
        hearAgent: ({ transcript }, event): void => {
          this.#transcripts.hear(transcript, event);
          // Every node finds the same faults in the user's files.
          if (event.type !== "warning" || warned.has(event.problem.message)) return;
          warned.add(event.problem.message);
          emit(event);
        },
      });
      live.run = run;
      if (loading.signal.aborted) run.cancel("user");
      try {
        emit({ type: "launched", ...this.#facts(session, record, past) });
      } catch (error) {
        run.cancel("user");
        throw error;
      } finally {
        await finish();
      }
    };
    const over = go().finally(() => {
      this.#live = undefined;
    });
    const live: Live = { attendant, loading, over };
    this.#live = live;
    return over;
  }

  #facts(session: WorkflowSession, record: RunRecord, events: RunEvent[]): RunFacts {
    const { header, folder } = record;
    const files = record.source(basename(session.workflow.entry));
    return { session, runs: this.#library.runs(session.id), header, folder, files, events };
  }
}
