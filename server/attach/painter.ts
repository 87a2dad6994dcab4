import { CSI } from "../serve/screen/style.ts";
import type { Point } from "./mirror.ts";

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** Turns each frame into output for the rows that changed. */
export class Painter {
  readonly #trueColour: boolean;
  #shown: string[] = [];
  #ending = "";

  constructor(trueColour: boolean) {
    this.#trueColour = trueColour;
  }

  /** Makes the next frame write every row, as it must after a resize. */
  forget(): void {
    this.#shown = [];
  }

  paint(rows: string[], cursor: Point | undefined): string {
    const changes = rows.map((row, y) => (row === this.#shown[y] ? "" : `${CSI}${y + 1}H${row}`)).join("");
    const ending = cursor ? `${CSI}${cursor.y + 1};${cursor.x + 1}H${CSI}?25h` : "";
    if (!changes && ending === this.#ending) return "";
    [this.#shown, this.#ending] = [rows, ending];
    return `${CSI}?2026h${CSI}?25l${this.#trueColour ? changes : toPalette(changes)}${ending}${CSI}?2026l`;
  }
}

function toPalette(output: string): string {
  return output.replace(/\x1b\[[\d;:]+m/g, (style) =>
    style.replace(
      /;([345]8);2;(\d+);(\d+);(\d+)/g,
      (_, slot, r, g, b) => `;${slot};5;${nearest([r, g, b].map(Number))}`,
    ),
  );
}

/** The closer of the 256-colour palette's cube and its greys. */
function nearest(rgb: number[]): number {
  const steps = rgb.map((value) => (value < 115 ? Number(value >= 48) : Math.floor((value - 35) / 40)));
  const grey = Math.max(0, Math.min(23, Math.round((rgb.reduce((sum, value) => sum + value) / 3 - 8) / 10)));
  const error = (level: (channel: number) => number): number => Math.hypot(...rgb.map((value, i) => value - level(i)));
  if (error(() => 8 + 10 * grey) < error((i) => CUBE_LEVELS[steps[i] ?? 0] ?? 0)) return 232 + grey;
  return 16 + steps.reduce((index, step) => 6 * index + step);
}
