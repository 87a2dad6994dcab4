import type { Change } from "./changes.ts";
import type { Pen } from "./pen.ts";
import { type Run, spaces } from "./runs.ts";
import type { Writer } from "./writer.ts";

/** Text that has arrived all at once, at the end of the scrolling rows. */
export interface Lump {
  /** The first row that is all new. The one above it may have grown. */
  top: number;
  /** Its columns, without the borders. */
  left: number;
  right: number;
  /** The frames to spread it over. */
  steps: number;
}

// A smaller step would not be worth a frame.
const LEAST_CELLS = 8;

/** Rules and blanks take no time. */
function letters({ run, from, to }: Change): number {
  return run.kind === "blank" || (run.text >= "─" && run.text < "▀") ? 0 : to - from;
}

/** A row as it is before any of the lump shows. */
export function blanked(runs: Run[], { left, right }: Lump, ground: Pen): Run[] {
  const kept: Run[] = [];
  let x = 0;
  for (const run of runs) {
    const isInside = x >= left && x + run.width <= right;
    const last = kept.at(-1);
    if (!isInside) kept.push(run);
    else if (last?.kind === "blank" && last.pen === ground)
      kept[kept.length - 1] = spaces(last.width + run.width, ground);
    else kept.push(spaces(run.width, ground));
    x += run.width;
  }
  return kept;
}

/** Writes a lump over the next few frames, so that it seems to flow. */
export class Reveal {
  /** In reading order. */
  readonly #changes: Change[];
  readonly #cellsAStep: number;
  #next = 0;

  constructor(changes: Change[], steps: number) {
    this.#changes = changes;
    const cells = changes.reduce((sum, change) => sum + letters(change), 0);
    this.#cellsAStep = Math.max(LEAST_CELLS, Math.ceil(cells / steps));
  }

  get isOver(): boolean {
    return this.#next === this.#changes.length;
  }

  /** Whether any of these rows lies among those that are left. */
  reaches(rows: number[]): boolean {
    const [first, last] = [this.#changes[this.#next], this.#changes.at(-1)];
    return !!first && !!last && rows.some((y) => y >= first.y && y <= last.y);
  }

  step(writer: Writer, cells: number = this.#cellsAStep): void {
    let room = cells;
    for (let change = this.#changes[this.#next]; change; change = this.#changes[++this.#next]) {
      const taken = letters(change);
      if (taken > 0 && room <= 0) return;
      if (taken > room && change.run.kind === "narrow") {
        writer.write(change, change.from + room);
        change.from += room;
        return;
      }
      writer.write(change);
      room -= taken;
    }
  }
}
