import type { Graph, GraphNode } from "../../workflows/graph/graph.ts";
import type { Point, Row } from "../screen/frame.ts";
import { Canvas } from "./canvas.ts";
import { draw, type Look } from "./drawing.ts";
import { type Box, type Geometry, geometryOf } from "./geometry.ts";

/** How much is kept in view around the chosen node. */
const MARGIN = { x: 8, y: 1 };
const STEPS: Record<string, Point> = {
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
};

/** A graph in a window that can be moved, with one node chosen. */
export class GraphView {
  readonly graph: Graph;
  readonly #geometry: Geometry;
  readonly #boxes: Map<string, Box>;
  #chosen: Box | undefined;
  #origin: Point = { x: 0, y: 0 };
  #size = { width: 0, height: 0 };
  #mustReveal = true;

  constructor(graph: Graph) {
    [this.graph, this.#geometry] = [graph, geometryOf(graph)];
    this.#boxes = new Map(this.#geometry.boxes.map((box) => [box.node.id, box]));
    this.choose(graph.start);
  }

  get height(): number {
    return this.#geometry.height;
  }

  get chosen(): GraphNode | undefined {
    return this.#chosen?.node;
  }

  isLoop(id: string): boolean {
    return this.#boxes.get(id)?.node.kind === "loop";
  }

  choose(id: string): void {
    if (id === this.chosen?.id) return;
    this.#chosen = this.#boxes.get(id) ?? this.#chosen;
    this.#mustReveal = true;
  }

  /** The node at a cell of the window. */
  nodeAt(point: Point): GraphNode | undefined {
    const [x, y] = [point.x + this.#origin.x, point.y + this.#origin.y];
    return this.#geometry.boxes.findLast(
      (box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height,
    )?.node;
  }

  /** An arrow goes to the nearest node that way, and with Shift moves the window. False for any other key. */
  press(key: string): boolean {
    const step = STEPS[key.replace("shift+", "")];
    const from = this.#chosen;
    if (!step || !from) return false;
    if (key.startsWith("shift+")) this.pan(step.x * 12, step.y * 3);
    else {
      const rise = (box: Box): number => box.y + box.port - from.y - from.port;
      const isAhead = (box: Box): boolean =>
        step.x ? (box.x - from.x) * step.x > 0 : box.x === from.x && rise(box) * step.y > 0;
      const ahead = this.#geometry.boxes.filter(isAhead);
      const [next] = ahead.sort((a, b) => (a.x - b.x) * step.x || Math.abs(rise(a)) - Math.abs(rise(b)));
      [this.#chosen, this.#mustReveal] = [next ?? from, true];
    }
    return true;
  }

  pan(x: number, y: number): void {
    this.#origin = { x: this.#origin.x + x, y: this.#origin.y + y };
  }

  /** A wheel has one axis, so it goes sideways once it can go no further up or down. */
  scrollBy(lines: number): void {
    const canMove = lines < 0 ? this.#origin.y > 0 : this.#origin.y < this.height - this.#size.height;
    if (canMove) this.pan(0, lines);
    else this.pan(lines * 3, 0);
  }

  render(width: number, height: number, look: Omit<Look, "chosen">): Row[] {
    const [geometry, chosen] = [this.#geometry, this.#chosen];
    const reveals = this.#mustReveal || width !== this.#size.width || height !== this.#size.height;
    const fit = (axis: "x" | "y", extent: "width" | "height", room: number): number => {
      if (geometry[extent] <= room) return Math.ceil((geometry[extent] - room) / 2);
      let start = this.#origin[axis];
      if (reveals && chosen) {
        const margin = Math.max(0, Math.min(MARGIN[axis], (room - chosen[extent]) >> 1));
        start = Math.min(Math.max(start, chosen[axis] + chosen[extent] + margin - room), chosen[axis] - margin);
      }
      return Math.max(0, Math.min(start, geometry[extent] - room));
    };
    const [x, y] = [fit("x", "width", width), fit("y", "height", height)];
    [this.#origin, this.#size, this.#mustReveal] = [{ x, y }, { width, height }, false];
    const canvas = new Canvas({ x, y }, width, height);
    draw(canvas, geometry, { ...look, chosen });
    return canvas.rows();
  }

  /** Arrows for the sides on which there is more. */
  get overflow(): string {
    const [{ x, y }, { width, height }] = [this.#origin, this.#size];
    const sides = [
      x > 0 && "←",
      y > 0 && "↑",
      y + height < this.height && "↓",
      x + width < this.#geometry.width && "→",
    ];
    return sides.filter(Boolean).join(" ");
  }
}
