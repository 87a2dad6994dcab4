import { nearestIndex } from "../base/colours.ts";
import { CSI } from "../serve/screen/style.ts";
import type { Point } from "./mirror.ts";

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
      (_, slot, r, g, b) => `;${slot};5;${nearestIndex([r, g, b].map(Number))}`,
    ),
  );
}
