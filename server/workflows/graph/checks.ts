import type { ProblemCode } from "../../base/problem-codes.ts";
import { type Graph, GraphIndex } from "./graph.ts";

export interface Flaw {
  code: ProblemCode;
  message: string;
  /** Whose declaration to point at. */
  node: string;
}

const MAX_NAMED = 8;

/** The first flaw that shows only in the whole graph. The builder refuses the others as they are made. */
export function findFlaw(graph: Graph): Flaw | undefined {
  const index = new GraphIndex(graph);
  const loops = graph.nodes.filter((node) => node.kind === "loop");
  for (const { id, entry } of [{ id: undefined, entry: graph.start }, ...loops]) {
    const flaw = cycleIn(index, id) ?? unreachableIn(index, id, entry);
    if (flaw) return flaw;
  }
  for (const { id } of graph.nodes) {
    const sources = index.into(id).map(({ from }) => from);
    const other = sources.includes(`join:${id}`) && sources.find((from) => from !== `join:${id}`);
    if (!other) continue;
    const message = `"${id}" has a join, so "${other}" cannot lead to it too. Add "${other}" to the join's sources.`;
    return { code: "join_conflict", message, node: id };
  }
  return undefined;
}

function cycleIn(index: GraphIndex, loop: string | undefined): Flaw | undefined {
  const sound = new Set(index.inOrder(loop).map(({ id }) => id));
  let node = index.members(loop).find(({ id }) => !sound.has(id))?.id;
  // Each of the rest has a source among the rest, so a walk backwards comes round.
  const walked = new Set<string>();
  while (node !== undefined && !walked.has(node)) {
    walked.add(node);
    node = index.into(node).find(({ from }) => !sound.has(from))?.from;
  }
  if (node === undefined) return undefined;
  const path = [...walked];
  const ring = [node, ...path.slice(path.indexOf(node)).reverse()];
  const named = ring.length > MAX_NAMED ? [...ring.slice(0, MAX_NAMED), "…"] : ring;
  return { code: "cycle", message: `The edges go round: ${named.join(" -> ")}. To repeat steps, use loop().`, node };
}

function unreachableIn(index: GraphIndex, loop: string | undefined, first: string): Flaw | undefined {
  // With no cycles, all is reachable unless another node has no way in.
  const node = index.members(loop).find(({ id }) => id !== first && !index.into(id).length)?.id;
  if (node === undefined) return undefined;
  const message = `Nothing leads from "${first}" to "${node}". Add an edge to it, or remove it.`;
  return { code: "unreachable", message, node };
}
