import { DOUBLE_CLICK_MS } from "../screen/frame.ts";
import { type Layout, type PlacedRow, shifted } from "./layout.ts";
import type { PanePointer } from "./pane.ts";
import { actionAt } from "./row.ts";
import { type Point, pointAt, type Selection, selectedText, wordAt } from "./selection.ts";

const EDGE_SCROLL_MS = 50;

/** What the pointer acts on. */
export interface Surface {
  /** What the last frame showed. */
  view(): { rows: PlacedRow[]; width: number; height: number };
  layout(): Layout;
  /** Scrolls at once, and says whether anything moved. */
  scroll(lines: number): boolean;
  click(x: number, y: number): void;
  copy(text: string): void;
  redraw(): void;
}

interface Press {
  point: Point;
  x: number;
  y: number;
  atMs: number;
  state: "held" | "dragged" | "released";
}

/** Tells clicks from drags and double clicks, and keeps what those have selected. */
export class Gestures {
  selection: Selection | undefined;
  readonly #surface: Surface;
  #press: Press | undefined;
  #edgeScroll: NodeJS.Timeout | undefined;

  constructor(surface: Surface) {
    this.#surface = surface;
  }

  handle({ action, x, y }: PanePointer): void {
    clearTimeout(this.#edgeScroll);
    const press = this.#press;
    if (action === "press") this.#startPress(x, y);
    else if (!press || press.state === "released") return;
    else if (action === "drag") this.#drag(press, x, y);
    else {
      press.state = "released";
      const text = this.selection && selectedText(this.#surface.layout(), this.selection);
      if (text?.trim()) this.#surface.copy(text);
      if (!this.selection) this.#surface.click(press.x, press.y);
    }
  }

  /** For when the rows change, and places in them mean nothing any more. */
  forget(): void {
    this.selection = undefined;
    this.#press = undefined;
  }

  /** Keeps to the same text after the blocks have moved. */
  shift(blocks: number): void {
    this.selection &&= [shifted(this.selection[0], blocks), shifted(this.selection[1], blocks)];
    if (this.#press) this.#press.point = shifted(this.#press.point, blocks);
  }

  #pointAt(x: number, y: number): Point | undefined {
    const { rows, width } = this.#surface.view();
    const last = rows.length - 1;
    const placed = rows[Math.max(0, Math.min(last, y))];
    return placed && pointAt(placed, y < 0 ? -1 : y > last ? width : x);
  }

  #startPress(x: number, y: number): void {
    const [last, placed, point, atMs] = [
      this.#press,
      this.#surface.view().rows[y],
      this.#pointAt(x, y),
      performance.now(),
    ];
    const double = last?.x === x && last.y === y && atMs - last.atMs < DOUBLE_CLICK_MS;
    this.selection = double && placed && !actionAt(placed.row, x) ? wordAt(placed, x) : undefined;
    this.#press = point && { point, x, y, atMs, state: "held" };
  }

  #drag(press: Press, x: number, y: number): void {
    if (x === press.x && y === press.y && press.state === "held") return;
    press.state = "dragged";
    const beyond = y < 0 ? y : Math.max(0, y - this.#surface.view().height + 1);
    // A mouse that is held still sends nothing, so a timer keeps the text moving until it runs out.
    const again = (): void => {
      this.handle({ action: "drag", x, y });
      this.#surface.redraw();
    };
    if (beyond && this.#surface.scroll(beyond)) this.#edgeScroll = setTimeout(again, EDGE_SCROLL_MS).unref();
    this.selection = [press.point, this.#pointAt(x, y) ?? press.point];
  }
}
