import { toProblem } from "../../base/problem.ts";
import type { ProblemCode } from "../../base/problem-codes.ts";
import type { Question } from "../../tools/events.ts";
import type { Surroundings } from "../../tools/shell/node-child.ts";
import { graphSchema } from "../events.ts";
import { BadWorkflow, Failure, timedOut } from "../failure.ts";
import type { Graph } from "../graph/graph.ts";
import { MAX_MESSAGE_BYTES, messageTooLarge } from "../values.ts";
import type { Call, Load, Order, Report } from "./messages.ts";
import { startWorker, type WorkerProcess } from "./process.ts";

const LOAD_SECONDS = 60;
// A worker that takes longer than this to acknowledge an abort is caught in a loop.
const STUCK_MS = 2000;

export interface CallHooks {
  timeoutSeconds: number | null;
  report?(type: "progress" | "printed", text: string): void;
  /** `signal` aborts when the call is over. If it rejects, the call fails. */
  ask?(questions: Question[], signal: AbortSignal): Promise<string[][] | undefined>;
}

interface Pending extends CallHooks {
  id: number;
  node: string;
  line: string;
  hasBegun?: boolean;
  timer?: NodeJS.Timeout;
  over?: AbortController;
  /** Why it is being aborted. */
  doom?: Failure;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Our side of the process that runs a workflow's code. One that is stuck is ended, and another takes its place. */
export class Worker {
  readonly #load: Load;
  readonly #surroundings: Surroundings;
  readonly #checkSource: () => Promise<void>;
  readonly #pending = new Map<number, Pending>();
  #process: WorkerProcess | undefined;
  #ready: Promise<Graph> | undefined;
  /** The call whose synchronous part is running. */
  #blocker: Pending | undefined;
  #lastId = 0;
  #failure: unknown;
  #abandonLoad: (() => void) | undefined;

  /** `checkSource` rejects unless the source is still the one that was trusted. */
  constructor(load: Load, surroundings: Surroundings, checkSource: () => Promise<void>) {
    [this.#load, this.#surroundings, this.#checkSource] = [load, surroundings, checkSource];
  }

  /** Runs the workflow's top-level code, unless that has been done. */
  load(): Promise<Graph> {
    this.#ready ??= this.#checkSource().then(() => this.#start());
    return this.#ready;
  }

  async call(call: Call, hooks: CallHooks): Promise<unknown> {
    const id = ++this.#lastId;
    const line = JSON.stringify({ type: "call", id, ...call } satisfies Order);
    if (Buffer.byteLength(line) > MAX_MESSAGE_BYTES) throw messageTooLarge(`The input of "${call.node}"`);
    return new Promise(
      (resolve, reject) => void this.#dispatch({ ...hooks, id, node: call.node, line, resolve, reject }),
    );
  }

  /** For good. Every call rejects. */
  stop(failure: unknown = new Failure({ code: "cancelled", message: "The run was stopped." }, "none")): void {
    this.#failure ??= failure;
    this.#process?.kill();
    this.#abandonLoad?.();
    for (const pending of this.#pending.values()) this.#settle(pending).reject(this.#failure);
  }

  #send(order: Order): void {
    this.#process?.send(JSON.stringify(order));
  }

  #start(): Promise<Graph> {
    if (this.#failure) throw this.#failure;
    return new Promise((resolve, reject) => {
      const finish = (error: unknown, graph?: Graph): void => {
        clearTimeout(timer);
        this.#abandonLoad = undefined;
        if (graph) resolve(graph);
        else {
          this.#process?.kill();
          reject(error);
        }
      };
      const refuse = (code: ProblemCode, message: string): void =>
        finish(new BadWorkflow({ stage: "load", code, message, file: this.#load.entry }));
      const tooSlow = `It did not load within ${LOAD_SECONDS} s. Move its work into a node.`;
      const timer = setTimeout(refuse, LOAD_SECONDS * 1000, "load_timeout", tooSlow);
      this.#abandonLoad = (): void => finish(this.#failure);
      this.#process = startWorker(this.#surroundings, (report) => {
        if (!this.#abandonLoad) this.#hear(report);
        else if (report.type === "refused") finish(new BadWorkflow(report.diagnostic));
        else if (report.type === "dying") refuse("worker_lost", `While loading, it ${report.cause}`);
        else if (report.type === "loaded") {
          const { data: graph } = graphSchema.safeParse(report.graph);
          if (graph) finish(undefined, graph);
          else refuse("no_workflow", "Its workflow is not as build() made it. Export that unchanged.");
        }
      });
      this.#send({ type: "load", ...this.#load });
    });
  }

  async #dispatch(pending: Pending): Promise<void> {
    try {
      // The worker that was ready may have been replaced meanwhile.
      for (let ready: unknown; ready !== this.load(); await ready) ready = this.load();
    } catch (error) {
      this.#failure ??= new Failure(toProblem(error), "none");
    }
    if (this.#failure) return pending.reject(this.#failure);
    this.#pending.set(pending.id, pending);
    if (pending.timeoutSeconds) pending.timer = setTimeout(() => this.#expire(pending), pending.timeoutSeconds * 1000);
    this.#process?.send(pending.line);
  }

  #settle(pending: Pending): Pending {
    clearTimeout(pending.timer);
    pending.over?.abort();
    this.#pending.delete(pending.id);
    if (this.#blocker === pending) this.#blocker = undefined;
    return pending;
  }

  #hear(report: Report): void {
    if (report.type === "dying") this.#mourn(report);
    const pending = "id" in report ? this.#pending.get(report.id) : undefined;
    if (!pending) return;
    switch (report.type) {
      case "begun":
        // Its time starts now: until here it was waiting its turn.
        if (!pending.doom) pending.timer?.refresh();
        pending.hasBegun = true;
        this.#blocker = pending;
        break;
      case "waiting":
        this.#blocker = undefined;
        break;
      case "result":
        this.#settle(pending).resolve(report.result);
        break;
      case "failed":
        this.#settle(pending).reject(new Failure(report.problem, report.remedy));
        break;
      case "aborted":
        this.#settle(pending).reject(pending.doom);
        break;
      case "progress":
      case "printed":
        pending.report?.(report.type, report.text);
        break;
      case "ask":
        pending.over ??= new AbortController();
        pending.ask?.(report.questions, pending.over.signal).then(
          (answers) => this.#send({ type: "answers", askId: report.askId, answers }),
          (error) => this.#abort(pending, error),
        );
        break;
    }
  }

  #mourn({ node, cause }: Report & { type: "dying" }): void {
    const begun = [...this.#pending.values()].filter(({ hasBegun }) => hasBegun);
    const culprit = node ?? this.#blocker?.node;
    const during = begun.length ? `, running ${begun.map((each) => `"${each.node}"`).join(", ")},` : "";
    const what = culprit ? `"${culprit}" ${cause}` : `The workflow's process${during} ${cause}`;
    const message = `${what.replace(/\.$/, "")}. Mend ${culprit ? "it" : this.#load.entry}, and resume the run.`;
    this.stop(new Failure({ code: "worker_lost", message }, "none", culprit));
  }

  #expire(pending: Pending): void {
    if (pending === this.#blocker) this.#replace(pending);
    else if (this.#blocker && !pending.hasBegun) pending.timer?.refresh();
    else this.#abort(pending, timedOut(pending.node, pending.timeoutSeconds));
  }

  #abort(pending: Pending, doom: Failure): void {
    if (pending.doom || !this.#pending.has(pending.id)) return;
    clearTimeout(pending.timer);
    pending.doom = doom;
    pending.over?.abort();
    // While another call blocks the worker, it is for that one's timeout to say how long is too long.
    const check = (): void =>
      void (this.#blocker && this.#blocker !== pending ? pending.timer?.refresh() : this.#replace(pending));
    pending.timer = setTimeout(check, STUCK_MS);
    this.#send({ type: "abort", id: pending.id });
  }

  /** Calls that had not begun go to the next worker. */
  #replace(stuck: Pending): void {
    this.#process?.kill();
    this.#ready = undefined;
    const message = `"${stuck.node}" blocked the workflow's process, which was started again. Retry the node.`;
    for (const pending of this.#pending.values()) {
      this.#settle(pending);
      if (pending === stuck)
        pending.reject(
          timedOut(stuck.node, stuck.timeoutSeconds, ", and its process was blocked, as by an endless loop"),
        );
      else if (!pending.hasBegun && !pending.doom) void this.#dispatch(pending);
      else pending.reject(pending.doom ?? new Failure({ code: "worker_restarted", message }, "retry"));
    }
  }
}
