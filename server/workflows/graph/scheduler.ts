import type { Delivery, Value } from "../api.d.ts";
import { type At, activationId, type Graph, GraphIndex, type NodeOf } from "./graph.ts";

/** Work for the caller, who reports back through the method named, and news. */
export type Step = At &
  (
    | /** `finished` */ { type: "run"; input: Value; deliveries: Delivery[] }
    /** `routed`: which of the node's edges does this value take? */
    | { type: "route"; value: Value }
    /** `judged`: does this value end the loop? Here `iteration` is the round. */
    | { type: "until"; value: Value }
    | { type: "skip" }
    | { type: "enter_loop"; input: Value }
    | { type: "leave_loop"; value: Value }
    | { type: "fail"; code: "loop_exhausted" | "loop_no_value" }
  );

/** One pass over the whole workflow, or over a loop's body. */
interface Round {
  iteration: number;
  unsettled: number;
  values: Map<string, Value>;
  /** For each node, how many of its edges have been decided, and the sources that delivered. */
  arrived: Map<string, { count: number; from: Set<string> }>;
}

/** Decides what is to be done next. It does nothing itself, and the order of the reports changes no value. */
export class Scheduler {
  readonly #graph: Graph;
  readonly #index: GraphIndex;
  /** By loop. */
  readonly #rounds = new Map<string | undefined, Round>();
  #steps: Step[] = [];

  constructor(graph: Graph) {
    [this.#graph, this.#index] = [graph, new GraphIndex(graph)];
  }

  /** So far, in declared order. */
  get outputs(): Delivery[] {
    return this.#graph.outputs.flatMap((id) => this.#delivery(id));
  }

  start(input: Value): Step[] {
    this.#open(undefined, 1, this.#graph.start, input);
    return this.#take();
  }

  finished(node: string, value: Value): Step[] {
    this.#finish(node, value);
    return this.#take();
  }

  routed(node: string, targets: readonly string[]): Step[] {
    this.#settle(node, new Set(targets));
    return this.#take();
  }

  judged(node: string, isDone: boolean): Step[] {
    const { entry, exit, maxIterations, onExhausted } = this.#index.node(node) as NodeOf<"loop">;
    const { iteration, values } = this.#roundOf(exit);
    const value = values.get(exit) as Value;
    if (!isDone && iteration < maxIterations) this.#open(node, iteration + 1, entry, value);
    else if (!isDone && onExhausted === "fail")
      this.#steps.push({ type: "fail", ...this.#at(node), code: "loop_exhausted" });
    else {
      this.#steps.push({ type: "leave_loop", ...this.#at(node), value });
      this.#finish(node, value);
    }
    return this.#take();
  }

  #take(): Step[] {
    return this.#steps.splice(0);
  }

  #roundOf(node: string): Round {
    return this.#rounds.get(this.#index.node(node).loop) as Round;
  }

  #at(node: string): At {
    return { node, iteration: this.#roundOf(node).iteration };
  }

  #delivery(nodeId: string): Delivery[] {
    const value = this.#roundOf(nodeId).values.get(nodeId);
    return value ? [{ nodeId, activationId: activationId(this.#at(nodeId)), value }] : [];
  }

  #open(loop: string | undefined, iteration: number, first: string, input: Value): void {
    const unsettled = this.#index.members(loop).length;
    this.#rounds.set(loop, { iteration, unsettled, values: new Map(), arrived: new Map() });
    this.#activate(first, input, []);
  }

  #activate(id: string, input: Value, deliveries: Delivery[]): void {
    const node = this.#index.node(id);
    if (node.kind !== "loop") this.#steps.push({ type: "run", ...this.#at(id), input, deliveries });
    else {
      this.#steps.push({ type: "enter_loop", ...this.#at(id), input });
      this.#open(id, 1, node.entry, input);
    }
  }

  #finish(node: string, value: Value): void {
    this.#roundOf(node).values.set(node, value);
    const edges = this.#index.outOf(node);
    if (edges.every(({ kind }) => kind === "always")) this.#settle(node, new Set(edges.map(({ to }) => to)));
    else this.#steps.push({ type: "route", ...this.#at(node), value });
  }

  /** Decides a node's edges, and those of every node that is skipped as a result. */
  #settle(node: string, targets: Set<string>): void {
    const round = this.#roundOf(node);
    const settled = [node];
    for (const from of settled) {
      for (const { to } of this.#index.outOf(from)) {
        const arrived = round.arrived.get(to) ?? { count: 0, from: new Set<string>() };
        round.arrived.set(to, arrived);
        if (from === node && targets.has(to)) arrived.from.add(from);
        const edges = this.#index.into(to);
        if (++arrived.count < edges.length) continue;
        const deliveries = edges.flatMap((edge) => (arrived.from.has(edge.from) ? this.#delivery(edge.from) : []));
        if (deliveries.length) this.#activate(to, merged(deliveries), deliveries);
        else {
          this.#steps.push({ type: "skip", ...this.#at(to) });
          settled.push(to);
        }
      }
    }
    round.unsettled -= settled.length;
    const { loop } = this.#index.node(node);
    if (loop === undefined || round.unsettled) return;
    const value = round.values.get((this.#index.node(loop) as NodeOf<"loop">).exit);
    if (value) this.#steps.push({ type: "until", node: loop, iteration: round.iteration, value });
    else this.#steps.push({ type: "fail", ...this.#at(loop), code: "loop_no_value" });
  }
}

function merged(deliveries: Delivery[]): Value {
  const [only] = deliveries;
  if (only && deliveries.length === 1) return only.value;
  return { text: deliveries.map(({ nodeId, value }) => `## ${nodeId}\n\n${value.text}`).join("\n\n") };
}
