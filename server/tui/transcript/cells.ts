import { fit } from "../screen/width.ts";

/** The cells that a line takes, with its tabs. */
export function cellsOf(text: string): number {
  return fit(text, 0, Number.POSITIVE_INFINITY).cells;
}

export function spaces(count: number): string {
  return " ".repeat(Math.max(0, count));
}
