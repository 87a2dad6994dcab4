import { printableLine } from "../../base/printable.ts";
import { type Edge, type Graph, GraphIndex, type GraphNode, grouped } from "../../workflows/graph/graph.ts";
import type { Point } from "../screen/frame.ts";
import { widthOf } from "../screen/width.ts";

const MAX_NODES = 300;
const MAX_EDGES = 1000;
const LABEL_CELLS = { least: 7, most: 22 };
const GRID_ROWS = 8;

export interface Box extends Point {
  node: GraphNode;
  width: number;
  height: number;
  /** The row, from its top, at which edges come and go. */
  port: number;
}

/** An edge, as the corners of its path from left to right. */
export interface Wire {
  edge: Edge;
  points: Point[];
}

/** A loop's box comes before those of its body, which lie inside it. */
export interface Geometry {
  width: number;
  height: number;
  boxes: Box[];
  wires: Wire[];
}

/** A place in a column: for a node, or for the edges that pass on their way to one. */
interface Slot extends Omit<Box, "node"> {
  node?: GraphNode;
  body?: Geometry;
  sources: Set<Slot>;
  targets: Set<Slot>;
  /** The column in which its edges run up or down. */
  track: number;
}

const rowOf = ({ y, port }: Slot): number => y + port;
const mean = (numbers: number[]): number => numbers.reduce((sum, each) => sum + each, 0) / (numbers.length || 1);

/** Lays a graph out in columns, from left to right. One that is too large to follow is a grid without its edges. */
export function geometryOf(graph: Graph): Geometry {
  const index = new GraphIndex(graph);
  if (graph.nodes.length <= MAX_NODES && graph.edges.length <= MAX_EDGES) return layOut(index, undefined);
  const width = LABEL_CELLS.most + 6;
  const boxes = graph.nodes.map((node, at) => {
    return { node, x: Math.floor(at / GRID_ROWS) * (width + 1), y: (at % GRID_ROWS) * 3, width, height: 3, port: 1 };
  });
  return { boxes, wires: [], width: Math.ceil(boxes.length / GRID_ROWS) * (width + 1), height: GRID_ROWS * 3 };
}

function slotFor(index: GraphIndex, node?: GraphNode): Slot {
  const slot = { node, x: 0, y: 0, track: 0, sources: new Set<Slot>(), targets: new Set<Slot>() };
  if (!node || node.kind === "join") return { ...slot, width: node ? 1 : 0, height: 1, port: 0 };
  const label = Math.max(LABEL_CELLS.least, Math.min(LABEL_CELLS.most, widthOf(printableLine(node.id))));
  if (node.kind !== "loop") return { ...slot, width: label + 6, height: 3, port: 1 };
  const body = layOut(index, node.id);
  const entry = body.boxes.find((box) => box.node.id === node.entry) as Box;
  return {
    ...slot,
    body,
    width: Math.max(body.width + 4, label + 14),
    height: body.height + 2,
    port: entry.y + entry.port + 1,
  };
}

function link(from: Slot, to: Slot): Slot {
  from.targets.add(to);
  to.sources.add(from);
  return to;
}

function layOut(index: GraphIndex, loop: string | undefined): Geometry {
  const columns: Slot[][] = [];
  const put = (slot: Slot, column: number): Slot => {
    columns[column] ??= [];
    columns[column].push(slot);
    return slot;
  };
  const placed = new Map<string, { slot: Slot; column: number }>();
  const paths: { edge: Edge; slots: Slot[] }[] = [];
  for (const node of index.inOrder(loop)) {
    const sources = index
      .into(node.id)
      .map((edge) => ({ edge, ...(placed.get(edge.from) as { slot: Slot; column: number }) }));
    const column = Math.max(-1, ...sources.map((each) => each.column)) + 1;
    const slot = put(slotFor(index, node), column);
    placed.set(node.id, { slot, column });
    // The long edges to one node share a lane.
    const lane: Slot[] = [];
    for (const source of sources) {
      const slots = [source.slot];
      for (let at = source.column + 1; at < column; at++) {
        lane[at] ??= put(slotFor(index), at);
        slots.push(lane[at] as Slot);
      }
      slots.push(slot);
      slots.reduce(link);
      paths.push({ edge: source.edge, slots });
    }
  }

  for (const column of columns) stackUp(column);
  const all = columns.flat();
  const top = all.reduce((least, { y }) => Math.min(least, y), 0);
  for (const slot of all) slot.y -= top;
  const width = columns.reduce((x, column) => spaceOut(column, x), 0);
  const height = all.reduce((most, slot) => Math.max(most, slot.y + slot.height), 0);

  const geometry: Geometry = {
    width,
    height,
    boxes: [],
    wires: paths.map(({ edge, slots }) => ({ edge, points: pointsOf(slots) })),
  };
  for (const { node, body, x, y, width, height, port } of all) {
    if (node) geometry.boxes.push({ node, x, y, width, height, port });
    if (!body) continue;
    const moved = <Placed extends Point>(each: Placed): Placed => ({
      ...each,
      x: each.x + x + ((width - body.width) >> 1),
      y: each.y + y + 1,
    });
    geometry.boxes.push(...body.boxes.map(moved));
    geometry.wires.push(...body.wires.map(({ edge, points }) => ({ edge, points: points.map(moved) })));
  }
  return geometry;
}

/** Puts each slot level with its sources. Those that would overlap share the way, as one block. */
function stackUp(column: Slot[]): void {
  const wanted = new Map(column.map((slot) => [slot, mean([...slot.sources].map(rowOf))]));
  column.sort((a, b) => (wanted.get(a) ?? 0) - (wanted.get(b) ?? 0));
  const blocks: { slots: Slot[]; top: number; height: number }[] = [];
  for (const slot of column) {
    let block = { slots: [slot], top: (wanted.get(slot) ?? 0) - slot.port, height: slot.height };
    for (
      let above = blocks.at(-1);
      above && Math.round(above.top) + above.height > Math.round(block.top);
      above = blocks.at(-1)
    ) {
      blocks.pop();
      const slots = [...above.slots, ...block.slots];
      const top = (above.top * above.slots.length + (block.top - above.height) * block.slots.length) / slots.length;
      block = { slots, top, height: above.height + block.height };
    }
    blocks.push(block);
  }
  for (const { slots, top } of blocks) {
    let y = Math.round(top);
    for (const slot of slots) [slot.y, y] = [y, y + slot.height];
  }
}

/** Sets a column at `x`, with the tracks of its edges after it. Gives the place of the next. */
function spaceOut(column: Slot[], x: number): number {
  const plain = column.filter(({ body, height }) => !body && height > 1);
  const plainWidth = Math.max(0, ...plain.map(({ width }) => width));
  for (const slot of plain) slot.width = plainWidth;
  const end = x + Math.max(...column.map(({ width }) => width));
  for (const slot of column) [slot.x, slot.track] = [x, end];
  if (column.every(({ targets }) => !targets.size)) return end;

  const rowsOf = ({ targets }: Slot): number[] => [...targets].map(rowOf).sort((a, b) => a - b);
  const bending = column.filter((slot) => rowsOf(slot).some((row) => row !== rowOf(slot)));
  const bundles = [...grouped(bending, (slot) => rowsOf(slot).join()).values()];
  // A bundle must leave a row before another comes into it, or the two would seem to be joined.
  const leavesFirst = (a: Slot[], b: Slot[]): number =>
    Number(a.some((slot) => rowsOf(b[0] as Slot).includes(rowOf(slot))));
  const urgency = new Map(bundles.map((a) => [a, mean(bundles.map((b) => leavesFirst(a, b) - leavesFirst(b, a)))]));
  bundles.sort((a, b) => (urgency.get(b) ?? 0) - (urgency.get(a) ?? 0));
  for (const [at, bundle] of bundles.entries()) for (const slot of bundle) slot.track = end + 1 + 2 * at;
  return end + 2 + 2 * bundles.length;
}

function pointsOf(slots: Slot[]): Point[] {
  const [first, last] = [slots[0] as Slot, slots.at(-1) as Slot];
  const bends = slots.slice(1).flatMap((to, at) => {
    const from = slots[at] as Slot;
    return rowOf(from) === rowOf(to) ? [] : [from, to].map((slot) => ({ x: from.track, y: rowOf(slot) }));
  });
  return [{ x: first.x + first.width, y: rowOf(first) }, ...bends, { x: last.x - 1, y: rowOf(last) }];
}
