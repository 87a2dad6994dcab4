import type { ProblemCode } from "../../base/problem-codes.ts";
import type { Condition, Context, Delivery, Value } from "../api.d.ts";
import type { Edge, Graph, GraphNode } from "./graph.ts";

/** What `build()` gives: the graph, and the user's functions by node. */
export interface Built {
  title: string;
  graph: Graph;
  code: Map<string, (value: Value, context: Context) => unknown>;
  combines: Map<string, (deliveries: Delivery[]) => unknown>;
  untils: Map<string, Condition>;
  conditions: Map<Edge, Condition>;
}

/** The builder was used wrongly. The stack says where. */
export class GraphError extends Error {
  override name = "GraphError";
  readonly code: ProblemCode;

  constructor(code: ProblemCode, message: string, site?: { stack?: string }) {
    super(message);
    this.code = code;
    if (site) this.stack = site.stack;
  }
}

const MAX_NAME_LENGTH = 200;

/** A graph in the making. It refuses whatever is wrong already. */
export class Draft {
  readonly nodes: Map<string, GraphNode> = new Map();
  readonly edges: Map<string, Edge> = new Map();
  /** Where each node was declared. */
  readonly sites: Map<string, { stack?: string }> = new Map();
  readonly switches: Set<string> = new Set();
  readonly functions: Omit<Built, "title" | "graph"> = {
    code: new Map(),
    combines: new Map(),
    untils: new Map(),
    conditions: new Map(),
  };

  add(node: GraphNode): { id: string } {
    const { id, kind } = node;
    if (typeof id !== "string" || !id.trim()) throw new GraphError("bad_name", "A node needs a name. Give it one.");
    if (kind !== "join" && (id.startsWith("join:") || id.includes("->") || id.length > MAX_NAME_LENGTH)) {
      const rule = `start with "join:", hold "->" or have over ${MAX_NAME_LENGTH} characters`;
      throw new GraphError("bad_name", `A node's name may not ${rule}. Rename "${id.slice(0, MAX_NAME_LENGTH)}".`);
    }
    if (this.nodes.has(id)) throw new GraphError("duplicate_name", `There are two nodes named "${id}". Rename one.`);
    const site = {};
    Error.captureStackTrace(site);
    this.nodes.set(id, node);
    this.sites.set(id, site);
    return Object.freeze({ id });
  }

  /** `method` is the one that was given the node. */
  find(given: unknown, method: string): GraphNode {
    const node = this.nodes.get((given as { id?: string } | undefined)?.id ?? "");
    if (node) return node;
    const what = typeof given === "string" ? `the string "${given}"` : "something else";
    throw new GraphError("unknown_node", `${method}() takes the nodes that this builder returned, and got ${what}.`);
  }

  connect(from: GraphNode, to: GraphNode, kind: Edge["kind"], condition?: Condition): void {
    const name = `${from.id} -> ${to.id}`;
    if (this.edges.has(name)) throw new GraphError("duplicate_edge", `The edge ${name} is there twice. Remove one.`);
    if (from.loop !== to.loop) {
      const cause = `The edge ${name} crosses the boundary of the loop "${from.loop ?? to.loop}".`;
      throw new GraphError("loop_boundary", `${cause} Connect the loop itself.`);
    }
    const edge = { from: from.id, to: to.id, kind };
    this.edges.set(name, edge);
    if (condition) this.functions.conditions.set(edge, condition);
  }
}
