import type { Size } from "../../shared/protocol.ts";
import { detectColours } from "../base/colours.ts";
import { CSI, PLAIN } from "../serve/screen/style.ts";
import { barRow, fieldRow } from "./bar.ts";
import { type LocalTerminal, windowSize } from "./local-terminal.ts";
import type { Mirror, Point } from "./mirror.ts";
import { Painter } from "./painter.ts";
import type { State } from "./state.ts";
import { Suggestion } from "./suggestion.ts";

// A frame that has begun and not ended is drawn anyway after this long.
const UNFINISHED_FRAME_MS = 250;
const PLACEHOLDER = ["The owner is on a screen that this link does not cover.", "It comes back by itself."];

/** What is shown: the remote screen or its placeholder, then a bar, then a suggester's field. */
export class Display {
  mirror: Mirror | undefined;
  readonly suggestion = new Suggestion();
  readonly local: LocalTerminal;
  readonly #state: State;
  readonly #detachKey: string;
  readonly #painter = new Painter(detectColours(process.env) === "true");
  #planned = false;
  #overdue: NodeJS.Timeout | undefined;

  constructor(local: LocalTerminal, state: State, detachKey: string) {
    this.local = local;
    this.#state = state;
    this.#detachKey = detachKey.replace(/^ctrl\+(.)/, (_, key: string) => `Ctrl+${key.toUpperCase()}`);
  }

  resized(): void {
    this.#painter.forget();
    this.update();
  }

  /** Draws once for all that arrives together. */
  update(): void {
    if (this.#planned) return;
    this.#planned = true;
    setImmediate(() => {
      this.#planned = false;
      if (!this.mirror?.xterm.modes.synchronizedOutputMode) this.#draw();
      else this.#overdue ??= setTimeout(() => this.#draw(), UNFINISHED_FRAME_MS);
    });
  }

  #draw(): void {
    clearTimeout(this.#overdue);
    this.#overdue = undefined;
    // A slow terminal skips frames, and gets the latest when it has drained.
    if (this.local.isBusy) return;
    const state = this.#state;
    const area = screenArea(state);
    const mirror = state.hidden ? undefined : this.mirror;
    const rows = mirror?.rows(area) ?? centred(state.hidden ? PLACEHOLDER : [], area);
    let cursor: Point | undefined = mirror?.cursor(area);
    rows.push(barRow(state.summary(mirror?.xterm, area), `${this.#detachKey} detaches`, area.cols));
    if (state.you.role === "suggest") {
      const { row, cursorX } = fieldRow(this.suggestion.text, "Type a suggestion, then Enter", area.cols);
      cursor = { x: cursorX, y: rows.length };
      rows.push(row);
    }
    this.local.set("applicationArrows", state.mayType && Boolean(mirror?.xterm.modes.applicationCursorKeysMode));
    this.local.set("modifiedKeys", state.mayType && state.isAgent);
    this.local.setTitle(state.title || "icode");
    this.local.write(this.#painter.paint(rows, cursor));
  }
}

/** The part of the window that is left for the remote screen. */
export function screenArea(state: State): Size {
  const { cols, rows } = windowSize();
  return { cols, rows: Math.max(1, rows - (state.you.role === "suggest" ? 2 : 1)) };
}

function centred(lines: string[], { cols, rows }: Size): string[] {
  const top = Math.max(0, Math.floor((rows - lines.length) / 2));
  return Array.from({ length: rows }, (_, y) => {
    const text = lines[y - top]?.slice(0, cols) ?? "";
    return `${PLAIN}${CSI}K${CSI}${Math.floor((cols - text.length) / 2) + 1}G${text}`;
  });
}
