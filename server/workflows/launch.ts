import type { ApprovalMode } from "../agent/approval/protocol.ts";
import type { AgentEvent } from "../agent/protocol.ts";
import { type Config, loadConfig } from "../agent/setup/config.ts";
import type { Env } from "../base/home.ts";
import { IcodeError } from "../base/problem.ts";
import type { Secrets } from "../base/secrets.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { pickModel } from "../config/model-profiles.ts";
import type { Value } from "./api.d.ts";
import type { Attendant } from "./attendant.ts";
import { type Binding, bindAgents, requireModels } from "./bindings.ts";
import { findWorkflow } from "./discovery.ts";
import type { Ending, RunEvent } from "./events.ts";
import { Failure } from "./failure.ts";
import type { Graph } from "./graph/graph.ts";
import { isSameWorkflow, Library, type WorkflowSession } from "./library.ts";
import type { Lifecycle } from "./lifecycle.ts";
import { type RunHeader, RunRecord } from "./records.ts";
import { type Performer, Run, type Task } from "./run.ts";
import { masked, readSource, type Source } from "./source.ts";
import { Story } from "./story.ts";
import { isTrusted, trustWorkflow } from "./trust.ts";
import { toValue } from "./values.ts";
import { Worker } from "./worker/worker.ts";

const CONDITION = { timeoutSeconds: 30 };

export interface Host {
  env: Env;
  secrets: Secrets;
}

export interface Loading extends Host {
  cwd: string;
  source: Source;
  /** Whether the user has just said that this source may run. */
  trusts: boolean;
  /** Gives up the loading. */
  signal: AbortSignal;
}

export interface Launch extends Loading {
  /** Unset: a new one. */
  session?: WorkflowSession;
  /** A run to resume, or what a new one is given. */
  run: RunRecord | Pick<RunHeader, "input" | "model">;
  approval: ApprovalMode;
  attendant?: Attendant;
  lifecycle: Lifecycle;
  tell(event: RunEvent): void;
  hearAgent(task: Task, event: AgentEvent): void;
}

export interface Launched {
  session: WorkflowSession;
  record: RunRecord;
  /** The events before a resumption. */
  past: RunEvent[];
  run: Run;
  config: Config;
  /** Starts the run, and clears up after it. Never rejects. */
  finish(): Promise<Ending>;
}

/** A worker for the source, which has yet to be loaded. */
export function workerFor({ source, cwd, env, secrets }: Omit<Loading, "trusts" | "signal">, input = ""): Worker {
  return new Worker({ path: source.path, entry: source.entry, input }, { cwd, env, secrets }, async () => {
    if ((await readSource(source)).hash === source.hash) return;
    throw new IcodeError("source_changed", `${source.path} changed just now. Look at it, and try again.`);
  });
}

/** Runs a trusted workflow's top-level code, after `loadConfig` has found the secrets. The caller stops the worker. */
export async function loadTrusted(loading: Loading, input = ""): Promise<{ worker: Worker; graph: Graph }> {
  const { env, source, trusts, signal } = loading;

  if (!trusts && !isTrusted(env, source)) throw untrusted(source);
  const worker = workerFor(loading, input);
  const abandon = (): void => worker.stop(signal.reason);
  signal.addEventListener("abort", abandon);
  try {
    signal.throwIfAborted();
    const graph = await worker.load();
    if (trusts) trustWorkflow(env, source, graph);
    else if (!isTrusted(env, source, graph)) throw untrusted(source, "builds another graph than when it was trusted");
    return { worker, graph };
  } catch (error) {
    worker.stop();
    throw error;
  } finally {
    signal.removeEventListener("abort", abandon);
  }
}

/** The present source of a session's workflow. */
export function sourceOf(env: Env, { cwd, workflow }: WorkflowSession, id: string = workflow.id): Promise<Source> {
  const found = findWorkflow(env, resolveWorkdir(cwd), id);
  if (isSameWorkflow(found, workflow)) return readSource(found);
  const cause = `That session belongs to ${workflow.path}, and "${id}" is ${found.path}.`;
  throw new IcodeError("spec_changed", `${cause} Start a new session for it.`);
}

/** Does all that can fail before a run starts. Until that has gone well, nothing is recorded. */
export async function launch(options: Launch): Promise<Launched> {
  const { env, secrets, cwd, source, run: wanted, attendant } = options;
  const resumed = wanted instanceof RunRecord ? wanted : undefined;
  const { input: typed, model } = wanted instanceof RunRecord ? wanted.header : wanted;
  const config = await loadConfig(options, cwd);
  const input = secrets.mask(toValue(typed, "The input").text);
  const { worker, graph } = await loadTrusted(options, input);
  let claimed: RunRecord | undefined;
  try {
    if (model && !resumed) pickModel(config.models.profiles, model, config.models.skipped);
    const bindings = bindAgents(graph, config, source.entry, model);
    requireModels(bindings);
    resumed?.claim();
    claimed = resumed;
    const past = resumed?.events() ?? [];
    const story = new Story(past);
    if (story.ending?.outcome === "completed") throw alreadyCompleted();
    const library = new Library(env, config.settings);
    const session = library.use({ id: options.session?.id, cwd, title: graph.title, workflow: source });
    const record = resumed ?? RunRecord.create(library.runsFolder(session.id), { input, model });
    claimed = record;
    record.saveSource(masked(source, secrets));

    const isGuarded = Boolean(config.project?.trusted && config.project.hooks);
    const setting = {
      ...options,
      isGuarded,
      sessionId: session.id,
      folder: record.transcripts,
      hear: options.hearAgent,
    };
    const agent: Performer["agent"] = async (node, task) =>
      (await import("./agent-node.ts")).runAgent(node, bindings.get(node.id) as Binding, task, setting);
    const run = new Run({
      ...{ graph, story, sourceHash: source.hash, input, tell: options.tell },
      performer: { agent, ...functionsOf(worker, attendant) },
      isAttended: attendant !== undefined,
      save: (event: RunEvent): void => record.append(event),
    });
    const tellEnd = await options.lifecycle.begin({ session, runId: record.id, input, config }, options.signal);
    const finish = async (): Promise<Ending> => {
      const ending = await run.finish();
      worker.stop();
      record.release();
      tellEnd(ending);
      return ending;
    };
    return { session, record, past, run, config, finish };
  } catch (error) {
    worker.stop();
    claimed?.release();
    throw error;
  }
}

export function untrusted({ path }: Source, why = "is new or has changed, and would run as you"): IcodeError {
  return new IcodeError("workflow_untrusted", `${path} ${why}. Read it, then add --trust or open it with /workflow.`);
}

export function alreadyCompleted(): IcodeError {
  return new IcodeError("run_completed", "That run has completed, so there is nothing to resume. Start a new one.");
}

function functionsOf(worker: Worker, attendant: Attendant | undefined): Omit<Performer, "agent"> {
  return {
    code({ id, timeoutSeconds }, { input: value, iteration, attempt, report }): Promise<Value> {
      const message = `"${id}" asks a question, and nobody is here to answer. Resume the run in icode, with /workflow.`;
      const refuse = (): Promise<never> => Promise.reject(new Failure({ code: "ask_unavailable", message }, "none"));
      const hooks = { timeoutSeconds, report, ask: attendant?.ask.bind(attendant) ?? refuse };
      return worker.call({ what: "code", node: id, value, iteration, attempt }, hooks) as Promise<Value>;
    },
    combine: (node, deliveries) => worker.call({ what: "combine", node, deliveries }, CONDITION) as Promise<Value>,
    route: (node, value) => worker.call({ what: "route", node, value }, CONDITION) as Promise<string[]>,
    until: (node, value) => worker.call({ what: "until", node, value }, CONDITION) as Promise<boolean>,
    stop: () => worker.stop(),
  };
}
