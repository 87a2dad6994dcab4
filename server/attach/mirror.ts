import type { Size } from "../../shared/protocol.ts";
import { printable } from "../base/printable.ts";
import { Scanner } from "../serve/screen/scanner.ts";
import { CSI, PLAIN, selectStyle } from "../serve/screen/style.ts";
import { type Cell, type CreateXterm, parseNow, type Xterm } from "../serve/screen/xterm.ts";

// The longest emoji is less than half of this.
const MAX_CLUSTER_LENGTH = 32;

export interface Point {
  x: number;
  y: number;
}

/**
 * The remote screen, in a headless terminal. The server's bytes go no further: the user's terminal gets only
 * characters and colours that are read back from the cells, so it cannot be queried, reprogrammed or left in a mode.
 */
export class Mirror {
  readonly xterm: Xterm;
  // It holds a server to the bounds that ours keeps to.
  readonly #scanner = new Scanner();
  readonly #decoder = new TextDecoder();
  /** How far the window has been moved right, and up, from where it would follow the cursor. */
  readonly #pan: Point = { x: 0, y: 0 };

  constructor(createXterm: CreateXterm, size: Size) {
    this.xterm = createXterm(size);
  }

  write(data: Uint8Array): void {
    const pieces = this.#scanner.scan(this.#decoder.decode(data, { stream: true }));
    parseNow(this.xterm, pieces.map((piece) => (piece.kind === "output" ? piece.text : "")).join(""));
  }

  /** Moves a window of `size` over the grid and the lines above it. */
  pan(right: number, down: number, size: Size): void {
    this.#pan.x = clamp(this.#pan.x + right, this.xterm.cols - size.cols);
    this.#pan.y = this.#following(size.rows) - this.#top(size.rows, this.#pan.y - down);
  }

  follow(): void {
    Object.assign(this.#pan, { x: 0, y: 0 });
  }

  /** The cell of the grid that is at the top left of a window of `size`. Above the grid, `y` is negative. */
  origin({ cols, rows }: Size): Point {
    const y = this.#top(rows, this.#pan.y) - this.xterm.buffer.active.baseY;
    return { x: clamp(this.#pan.x, this.xterm.cols - cols), y };
  }

  /** Output for each row of the window. It starts at the row's first column, and leaves the pen plain. */
  rows(size: Size): string[] {
    const { x, y } = this.origin(size);
    return Array.from({ length: size.rows }, (_, row) => this.#row(y + row, x, size.cols));
  }

  /** Within the window, if it shows. */
  cursor(size: Size): Point | undefined {
    const { cursorX, cursorY } = this.xterm.buffer.active;
    const origin = this.origin(size);
    const [x, y] = [Math.min(cursorX, this.xterm.cols - 1) - origin.x, cursorY - origin.y];
    const inside = x >= 0 && y >= 0 && x < size.cols && y < size.rows;
    return inside && !this.xterm._core.coreService.isCursorHidden ? { x, y } : undefined;
  }

  #top(rows: number, raised: number): number {
    const lowest = this.xterm.buffer.active.baseY + Math.max(0, this.xterm.rows - rows);
    return clamp(this.#following(rows) - raised, lowest);
  }

  /** The top line that keeps in view the prompt of a full-screen program, or else the cursor. */
  #following(rows: number): number {
    const { type, baseY, cursorY } = this.xterm.buffer.active;
    return baseY + Math.max(0, (type === "alternate" ? this.xterm.rows : cursorY + 1) - rows);
  }

  #row(y: number, left: number, width: number): string {
    const buffer = this.xterm.buffer.active;
    // xterm's lines are a ring, which would answer for any index.
    const line = y < this.xterm.rows ? buffer.getLine(buffer.baseY + y) : undefined;
    const cell = buffer.getNullCell() as Cell;
    const end = line ? Math.min(width, this.xterm.cols - left) : 0;
    let [output, pen] = ["", ""];
    for (let x = 0; x < end; ) {
      line?.getCell(left + x, cell);
      const next = `${cell.fg} ${cell.bg}`;
      if (next !== pen) output += selectStyle(cell);
      pen = next;
      // Half of a wide character, at either edge, is a blank.
      const fits = cell.getWidth() > 0 && x + cell.getWidth() <= end;
      const text = (fits && printable(cell.getChars().slice(0, MAX_CLUSTER_LENGTH))) || " ";
      const cells = fits ? cell.getWidth() : 1;
      x += cells;
      // Terminals disagree on the width of anything past box drawing, so the next cell is placed afresh.
      output += /^[ -~─-╿]$/.test(text) ? text : `${CSI}${cells}X${text}${CSI}${x + 1}G`;
    }
    return `${output}${PLAIN}${end < width ? `${CSI}K` : ""}`;
  }
}

function clamp(value: number, max: number): number {
  return Math.max(0, Math.min(value, max));
}
