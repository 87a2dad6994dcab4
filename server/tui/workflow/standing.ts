import type { GraphNode } from "../../workflows/graph/graph.ts";
import type { Activation, NodeState, Story } from "../../workflows/story.ts";
import { duration } from "../transcript/text.ts";
import { workflow as words } from "../words/workflow.ts";

/** Where a run's nodes stand just now. For those in a loop, that is in its latest round. */
export class Standing {
  readonly #story: Story | undefined;
  readonly #nowMs: number;
  readonly #rounds = new Map<string, number>();

  /** `nowMs` is unset if the run is not going on here, so that its clocks stand still. */
  constructor(story: Story | undefined, nowMs?: number) {
    [this.#story, this.#nowMs] = [story, nowMs ?? story?.latestMs ?? 0];
    for (const node of story?.graph?.nodes ?? []) {
      if (node.kind === "loop") this.#rounds.set(node.id, story?.activations(node.entry).length ?? 0);
    }
  }

  round(loop: string): number {
    return this.#rounds.get(loop) ?? 0;
  }

  activation({ id, loop }: GraphNode): Activation | undefined {
    return this.#story?.find({ node: id, iteration: loop === undefined ? 1 : this.round(loop) });
  }

  state(node: GraphNode): NodeState {
    const isLoopSkipped = node.loop !== undefined && this.#story?.activations(node.loop)[0]?.state === "skipped";
    return isLoopSkipped ? "skipped" : (this.activation(node)?.state ?? "pending");
  }

  /** Of all its attempts. Empty if that is too short to speak of. */
  time(node: GraphNode): string {
    const attempts = this.activation(node)?.attempts ?? [];
    const ms = attempts.reduce((sum, { startedMs, endedMs = this.#nowMs }) => sum + endedMs - startedMs, 0);
    return ms < 100 ? "" : duration(ms);
  }

  /** Whether a value went from one to the other. */
  isTaken(from: GraphNode, to: string): boolean {
    const { state, targets } = this.activation(from) ?? {};
    return state === "done" && (targets?.includes(to) ?? true);
  }
}

/** What a node is, in a few words each. */
export function traitsOf(node: GraphNode): string[] {
  const kind = words.kinds[node.kind];
  if (node.kind === "join") return [kind];
  if (node.kind === "loop") return [kind, words.rounds(node.maxIterations)];
  const who = node.kind === "agent" ? [node.profile, node.model] : [];
  const limits = [words.attempts(node.maxAttempts), node.timeoutSeconds && words.timeout(node.timeoutSeconds)];
  return [kind, ...who, ...limits].flatMap((trait) => trait || []);
}
