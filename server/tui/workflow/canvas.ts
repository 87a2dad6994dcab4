import { printableLine } from "../../base/printable.ts";
import type { Point, Row } from "../screen/frame.ts";
import { clusters, widthOf } from "../screen/width.ts";
import type { Style } from "../theme.ts";

const [LEFT, RIGHT, UP, DOWN] = [1, 2, 4, 8];
/** By the sum of the sides at which a line leaves the cell. */
const LINES = " ───│╯╰┴│╮╭┬│┤├┼";

interface Cell {
  /** Empty in the second half of a wide character. */
  text: string;
  style?: Style;
  sides?: number;
}

/** A window on a larger drawing. Whatever falls outside it costs nothing. */
export class Canvas {
  readonly #origin: Point;
  readonly #width: number;
  readonly #cells: Cell[][];

  constructor(origin: Point, width: number, height: number) {
    [this.#origin, this.#width] = [origin, width];
    this.#cells = Array.from({ length: height }, () => Array.from({ length: width }, () => ({ text: " " })));
  }

  shows({ x, y, width, height }: Point & { width: number; height: number }): boolean {
    const { x: left, y: top } = this.#origin;
    return x < left + this.#width && x + width > left && y < top + this.#cells.length && y + height > top;
  }

  /** Gives the column after it. */
  write(x: number, y: number, text: string, style: Style): number {
    let at = x;
    for (const cluster of clusters(printableLine(text))) {
      const cells = Array.from({ length: widthOf(cluster) }, (_, offset) => this.#cell(at + offset, y));
      // A wide character that the edge would halve is left out.
      if (cells.every(Boolean))
        cells.forEach((cell, offset) => void Object.assign(cell ?? {}, { text: offset ? "" : cluster, style }));
      at += cells.length;
    }
    return at;
  }

  /** A level or upright line, which joins any that it meets. */
  line(from: Point, to: Point, style: Style): void {
    const isLevel = from.y === to.y;
    const [axis, before, after] = isLevel ? (["x", LEFT, RIGHT] as const) : (["y", UP, DOWN] as const);
    const [start, end] = [Math.min(from[axis], to[axis]), Math.max(from[axis], to[axis])];
    const last = Math.min(end, this.#origin[axis] + (isLevel ? this.#width : this.#cells.length));
    for (let at = Math.max(start, this.#origin[axis]); at <= last; at++) {
      const cell = isLevel ? this.#cell(at, from.y) : this.#cell(from.x, at);
      if (!cell) continue;
      cell.sides = (cell.sides ?? 0) | (at > start ? before : 0) | (at < end ? after : 0);
      [cell.text, cell.style] = [LINES.charAt(cell.sides), style];
    }
  }

  rows(): Row[] {
    return this.#cells.map((cells) => {
      const runs: (Cell & { width: number })[] = [];
      for (const { text, style } of cells) {
        const last = runs.at(-1);
        if (last && last.style === style) [last.text, last.width] = [last.text + text, last.width + 1];
        else runs.push({ text, style, width: 1 });
      }
      return runs.map(({ text, style, width }) => ({ text: style ? style(text) : text, width }));
    });
  }

  #cell(x: number, y: number): Cell | undefined {
    return this.#cells[y - this.#origin.y]?.[x - this.#origin.x];
  }
}
