export interface Tries {
  timeoutSeconds: number | null;
  maxAttempts: number;
  backoffSeconds: number;
}

type Kinds =
  | ({ kind: "code" } & Tries)
  | ({ kind: "agent"; profile?: string; model?: string; instructionsSuffix?: string } & Tries)
  | { kind: "join"; combines: boolean }
  | { kind: "loop"; entry: string; exit: string; maxIterations: number; onExhausted: "continue" | "fail" };

/** `loop` names the loop in whose body it is. */
export type GraphNode = { id: string; loop?: string } & Kinds;
export type NodeOf<Kind extends GraphNode["kind"]> = Extract<GraphNode, { kind: Kind }>;

export interface Edge {
  from: string;
  to: string;
  /** A `case` and the `default` belong to their source's switch. */
  kind: "always" | "when" | "case" | "default";
}

/** A workflow's shape, as plain data and in the order of declaration. Its functions stay in the worker. */
export interface Graph {
  title: string;
  description: string;
  nodes: GraphNode[];
  edges: Edge[];
  start: string;
  outputs: string[];
}

/** A node in one round of its loop. Outside a loop `iteration` is 1. */
export interface At {
  node: string;
  iteration: number;
}

export function activationId({ node, iteration }: At): string {
  return `${node}#${iteration}`;
}

/** A graph's nodes and edges, by node. */
export class GraphIndex {
  readonly #nodes: Map<string, GraphNode>;
  readonly #into: Map<string, Edge[]>;
  readonly #outOf: Map<string, Edge[]>;
  readonly #members: Map<string | undefined, GraphNode[]>;

  constructor({ nodes, edges }: Pick<Graph, "nodes" | "edges">) {
    this.#nodes = new Map(nodes.map((node) => [node.id, node]));
    this.#into = grouped(edges, ({ to }) => to);
    this.#outOf = grouped(edges, ({ from }) => from);
    this.#members = grouped(nodes, ({ loop }) => loop);
  }

  node(id: string): GraphNode {
    const node = this.#nodes.get(id);
    if (!node) throw new Error(`The graph has no node "${id}".`);
    return node;
  }

  into(id: string): readonly Edge[] {
    return this.#into.get(id) ?? [];
  }

  outOf(id: string): readonly Edge[] {
    return this.#outOf.get(id) ?? [];
  }

  /** The body of a loop, or the nodes that are in none. */
  members(loop?: string): readonly GraphNode[] {
    return this.#members.get(loop) ?? [];
  }

  /** The same, each after all that lead to it. Those on or behind a cycle are left out. */
  inOrder(loop?: string): GraphNode[] {
    const missing = new Map(this.members(loop).map(({ id }) => [id, this.into(id).length]));
    const order = this.members(loop).filter(({ id }) => !missing.get(id));
    for (const { id } of order) {
      for (const { to } of this.outOf(id)) {
        missing.set(to, (missing.get(to) ?? 0) - 1);
        if (missing.get(to) === 0) order.push(this.node(to));
      }
    }
    return order;
  }
}

export function grouped<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
