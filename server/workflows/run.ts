import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { type Problem, toProblem } from "../base/problem.ts";
import type { ProblemCode } from "../base/problem-codes.ts";
import type { Delivery, Value } from "./api.d.ts";
import type { Ending, News, RunEvent } from "./events.ts";
import { Failure } from "./failure.ts";
import { type At, activationId, type Graph, GraphIndex, type NodeOf } from "./graph/graph.ts";
import { Scheduler, type Step } from "./graph/scheduler.ts";
import type { Story } from "./story.ts";
import { toValue } from "./values.ts";

const MAX_AGENTS = 4;

export interface Task extends At {
  input: Value;
  attempt: number;
  /** For an agent: the conversation to start or carry on. */
  transcript: string;
  /** Aborts when the run stops. */
  signal: AbortSignal;
  report(type: "progress" | "printed", text: string): void;
}

/** Does what a run needs done. Each method rejects with a `Failure`. */
export interface Performer {
  code(node: NodeOf<"code">, task: Task): Promise<Value>;
  agent(node: NodeOf<"agent">, task: Task): Promise<Value>;
  combine(node: string, deliveries: Delivery[]): Promise<Value>;
  route(node: string, value: Value): Promise<string[]>;
  until(node: string, value: Value): Promise<boolean>;
  /** Whatever is under way, but for agents, rejects. */
  stop(): void;
}

export interface RunParts {
  graph: Graph;
  sourceHash: string;
  input: string;
  /** What happened before, if the run is being resumed. New events are added to it. */
  story: Story;
  performer: Performer;
  /** Whether a node that is out of attempts waits for `retry`. */
  isAttended: boolean;
  /** Throws unless the event is on the disk. */
  save(event: RunEvent): void;
  tell(event: RunEvent): void;
}

type Stop = Pick<Ending, "outcome" | "reason" | "node" | "problem">;

/** Carries out the scheduler's steps. A resumed run starts at the top too, and takes from its story what is there. */
export class Run {
  readonly #parts: RunParts;
  readonly #index: GraphIndex;
  readonly #scheduler: Scheduler;
  readonly #agents = pLimit(MAX_AGENTS);
  readonly #stopping = new AbortController();
  /** The activations that wait for a person's Retry. */
  readonly #awaiting = new Map<string, () => void>();
  readonly #underWay = new Set<Promise<void>>();
  #stop: Stop | undefined;
  #isSaving = true;

  constructor(parts: RunParts) {
    [this.#parts, this.#index, this.#scheduler] = [parts, new GraphIndex(parts.graph), new Scheduler(parts.graph)];
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Never rejects. */
  async finish(): Promise<Ending> {
    const { graph, sourceHash, input, story } = this.#parts;
    this.#say({ type: "began", graph, sourceHash });
    this.#take(this.#scheduler.start({ text: input }));
    // A set's iterator also reaches what is added meanwhile.
    for (const work of this.#underWay) await work;
    const { outputs } = this.#scheduler;
    const wasSaving = this.#isSaving;
    this.#say({ type: "ended", ...(this.#stop ?? { outcome: "completed" }), outputs });
    if (wasSaving && !this.#isSaving) this.#say({ type: "ended", ...(this.#stop as Stop), outputs });
    return story.ending as Ending;
  }

  cancel(reason?: string): void {
    this.#end({ outcome: "cancelled", reason });
  }

  retry(at: At): void {
    this.#awaiting.get(activationId(at))?.();
  }

  #end(stop: Stop): void {
    if (this.#stop) return;
    this.#stop = stop;
    this.#stopping.abort();
    this.#parts.performer.stop();
    for (const wake of this.#awaiting.values()) wake();
  }

  #say(news: News): void {
    const { save, story, tell } = this.#parts;
    const event = { at: Date.now(), ...news };
    try {
      if (this.#isSaving) save(event);
    } catch (error) {
      // What cannot be recorded would be paid for again.
      this.#isSaving = false;
      const problem = toProblem(error);
      this.#end({ outcome: "storage_failed", reason: problem.code, problem });
    }
    story.apply(event);
    tell(event);
  }

  #take(steps: Step[]): void {
    for (const step of steps) {
      if (this.#stop) return;
      const work = this.#carryOut(step)
        .then((next) => this.#take(next))
        .catch((error) => this.#fail(step, error))
        .finally(() => this.#underWay.delete(work));
      this.#underWay.add(work);
    }
  }

  #fail(step: Step, error: unknown): void {
    if (this.#stop) return;
    const problem = toProblem(error);
    const node = (error instanceof Failure && error.node) || step.node;
    const iteration = node === step.node && step.type !== "until" ? step.iteration : this.#latestIteration(node);
    this.#say({ type: "failed", node, iteration, problem, next: "failed" });
    const { code } = problem;
    const outcome = code === "worker_lost" || code === "loop_exhausted" ? code : "node_failed";
    this.#end({ outcome, reason: code, node, problem });
  }

  #latestIteration(node: string): number {
    return this.#parts.story.activations(node).length || 1;
  }

  async #carryOut(step: Step): Promise<Step[]> {
    const { story, performer } = this.#parts;
    const { node, iteration } = step;
    const at = { node, iteration };
    const past = story.find(at);
    switch (step.type) {
      case "run":
        return this.#scheduler.finished(node, await this.#valueOf(step));
      case "route": {
        const targets = past?.targets ?? (await performer.route(node, step.value));
        if (!past?.targets) this.#say({ type: "routed", ...at, targets });
        return this.#scheduler.routed(node, targets);
      }
      case "until": {
        const known = story.verdicts.get(activationId(at));
        const isDone = known ?? (await performer.until(node, step.value));
        if (known === undefined) this.#say({ type: "judged", ...at, isDone });
        return this.#scheduler.judged(node, isDone);
      }
      case "skip":
        if (past?.state !== "skipped") this.#say({ type: "skipped", ...at });
        return [];
      case "enter_loop":
        if (!past?.value) this.#say({ type: "started", ...at, input: step.input });
        return [];
      case "leave_loop":
        if (!past?.value) this.#say({ type: "finished", ...at, value: step.value });
        return [];
      case "fail":
        throw new Failure(loopProblem(this.#index.node(node) as NodeOf<"loop">, step.code), "none");
    }
  }

  async #valueOf({ node: id, iteration, input, deliveries }: Step & { type: "run" }): Promise<Value> {
    const { story, performer } = this.#parts;
    const [at, node] = [{ node: id, iteration }, this.#index.node(id)];
    const past = story.find(at);
    if (past?.value && (node.kind === "join" || isDeepStrictEqual(past.input, input))) return past.value;
    let value: Value;
    if (node.kind === "code" || node.kind === "agent") value = await this.#persevere(node, at, input);
    else {
      this.#say({ type: "started", ...at });
      const combines = node.kind === "join" && node.combines;
      value = combines ? await performer.combine(id, deliveries) : toValue(input, `The value of "${id}"`);
    }
    this.#say({ type: "finished", ...at, value });
    return value;
  }

  async #persevere(node: NodeOf<"code" | "agent">, at: At, input: Value): Promise<Value> {
    const { signal } = this.#stopping;
    for (let left = node.maxAttempts; ; ) {
      try {
        const attempt = (): Promise<Value> => this.#attempt(node, at, input);
        return await (node.kind === "agent" ? this.#agents(attempt) : attempt());
      } catch (error) {
        const remedy = error instanceof Failure ? error.remedy : "person";
        const isAutomatic = remedy === "retry" && --left > 0;
        if (this.#stop || remedy === "none" || !(isAutomatic || this.#parts.isAttended)) throw error;
        const asked = isAutomatic || new Promise<void>((wake) => this.#awaiting.set(activationId(at), wake));
        const next = isAutomatic ? "retrying" : "awaiting_retry";
        this.#say({ type: "failed", ...at, problem: toProblem(error), next });
        if (isAutomatic) await sleep(node.backoffSeconds * 1000, undefined, { signal });
        else {
          await asked;
          this.#awaiting.delete(activationId(at));
          left = node.maxAttempts;
        }
      }
    }
  }

  async #attempt(node: NodeOf<"code" | "agent">, at: At, input: Value): Promise<Value> {
    const { story, performer } = this.#parts;
    const { signal } = this.#stopping;
    signal.throwIfAborted();
    const past = story.find(at);
    const isSame = isDeepStrictEqual(past?.input, input);
    const transcript = node.kind === "agent" ? (isSame && past?.attempts.at(-1)?.transcript) || randomUUID() : "";
    const attempt = (past?.attempts.length ?? 0) + 1;
    toValue(input.text, `The input of "${node.id}"`);
    this.#say({ type: "started", ...at, input: isSame ? undefined : input, transcript: transcript || undefined });
    signal.throwIfAborted();
    const report: Task["report"] = (type, text) => this.#say({ type, ...at, text });
    const task = { ...at, input, attempt, transcript, signal, report };
    return node.kind === "agent" ? performer.agent(node, task) : performer.code(node, task);
  }
}

function loopProblem({ id, exit, maxIterations }: NodeOf<"loop">, code: ProblemCode): Problem {
  const message =
    code === "loop_exhausted"
      ? `The loop "${id}" was not done after ${maxIterations} rounds. Raise its maxIterations, and resume the run.`
      : `The loop "${id}" has no value, since its exit "${exit}" was skipped. Lead every branch to the exit.`;
  return { code, message };
}
