import type { Problem } from "../base/problem.ts";
import type { Value } from "./api.d.ts";
import type { Ending, EventOf, RunEvent } from "./events.ts";
import { type At, activationId, type Graph } from "./graph/graph.ts";

export type NodeState =
  "pending" | "running" | "retrying" | "awaiting_retry" | "done" | "skipped" | "failed" | "cancelled";

export interface Attempt {
  startedMs: number;
  endedMs?: number;
  /** The id of an agent's conversation, which its later attempts carry on. */
  transcript?: string;
  progress: string[];
  printed: string;
  problem?: Problem;
}

export interface Activation extends At {
  state: NodeState;
  attempts: Attempt[];
  input?: Value;
  value?: Value;
  /** Where its conditions sent the value. */
  targets?: string[];
}

/** What a run has come to: a fold over its events. It is what the screen shows, and what a resumption starts from. */
export class Story {
  graph: Graph | undefined;
  sourceHash = "";
  ending: Ending | undefined;
  /** When it was last started or resumed, and when it was last heard of. */
  beganMs = 0;
  latestMs = 0;
  /** What each loop's `until` said, by the loop and the round. */
  readonly verdicts: Map<string, boolean> = new Map();
  /** Those that have started, and have neither finished nor failed for good. */
  readonly active: Set<Activation> = new Set();
  readonly #nodes = new Map<string, Activation[]>();

  constructor(events: Iterable<RunEvent> = []) {
    for (const event of events) this.apply(event);
  }

  /** A node's, by iteration. */
  activations(node: string): readonly Activation[] {
    return this.#nodes.get(node) ?? [];
  }

  find({ node, iteration }: At): Activation | undefined {
    return this.activations(node)[iteration - 1];
  }

  apply(event: RunEvent): void {
    // A run that was killed has no ending, and its attempts lasted until it was last heard of.
    if (event.type === "began") for (const each of this.active) this.#rest(each, "cancelled");
    this.latestMs = event.at;
    if (event.type === "began") this.#begin(event);
    else if (event.type === "ended") {
      this.ending = event;
      for (const each of this.active) this.#rest(each, each.state === "awaiting_retry" ? "failed" : "cancelled");
    } else if (event.type === "judged") this.verdicts.set(activationId(event), event.isDone);
    else this.#update(this.#activation(event), event);
  }

  #begin({ at, graph, sourceHash }: EventOf<"began">): void {
    // Changed code decides its routes and joins afresh. Only what nodes made is kept.
    const isChanged = sourceHash !== this.sourceHash;
    if (isChanged) this.verdicts.clear();
    const earlier = new Map(this.graph?.nodes.map(({ id, kind }) => [id, kind]));
    [this.graph, this.sourceHash, this.ending, this.beganMs] = [graph, sourceHash, undefined, at];
    for (const { id, kind } of graph.nodes) {
      if (earlier.get(id) !== kind) this.#nodes.delete(id);
      for (const activation of this.activations(id)) {
        if (isChanged) activation.targets = undefined;
        if (isChanged && (kind === "join" || kind === "loop")) activation.value = undefined;
        if (activation.state !== "skipped" || isChanged) activation.state = activation.value ? "done" : "pending";
      }
    }
  }

  #activation({ node, iteration }: At): Activation {
    const all = this.#nodes.get(node) ?? [];
    this.#nodes.set(node, all);
    while (all.length < iteration) all.push({ node, iteration: all.length + 1, state: "pending", attempts: [] });
    return all[iteration - 1] as Activation;
  }

  #update(activation: Activation, event: Exclude<RunEvent, { type: "began" | "ended" | "judged" }>): void {
    const attempt = activation.attempts.at(-1);
    switch (event.type) {
      case "started":
        Object.assign(activation, { state: "running", input: event.input ?? activation.input, value: undefined });
        activation.attempts.push({ startedMs: event.at, transcript: event.transcript, progress: [], printed: "" });
        this.active.add(activation);
        break;
      case "progress":
        attempt?.progress.push(event.text);
        break;
      case "printed":
        if (attempt) attempt.printed += event.text;
        break;
      case "finished":
        activation.value = event.value;
        this.#rest(activation, "done");
        break;
      case "failed":
        if (attempt) attempt.problem = event.problem;
        this.#rest(activation, event.next);
        if (event.next !== "failed") this.active.add(activation);
        break;
      case "skipped":
        activation.state = "skipped";
        break;
      case "routed":
        activation.targets = event.targets;
        if (attempt) attempt.problem = undefined;
        break;
    }
  }

  #rest(activation: Activation, state: NodeState): void {
    const attempt = activation.attempts.at(-1);
    if (attempt) attempt.endedMs ??= this.latestMs;
    activation.state = state;
    this.active.delete(activation);
  }
}
