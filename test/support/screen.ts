import { EventEmitter } from "node:events";
import type { Terminal } from "@xterm/headless";
import { loadXterm } from "../../server/serve/screen/xterm.ts";
import { FrameCutter } from "./frames.ts";
import { matches, waitUntil } from "./waiting.ts";

const createXterm = await loadXterm();

export interface ScreenOptions {
  cols?: number;
  rows?: number;
  /** `#rrggbb`: the answer to a colour query. The default is dark. */
  background?: string;
}

export interface Cell {
  text: string;
  /** 0 for the second half of a wide character. */
  width: number;
  /** `#rrggbb`, a palette index, or `undefined` for the terminal's default. */
  fg: string | number | undefined;
  bg: string | number | undefined;
  bold: boolean;
  dim: boolean;
  italic: boolean;
  underline: boolean;
  inverse: boolean;
}

/** Counted from 0. */
export interface Position {
  x: number;
  y: number;
}

export type Expected = string | RegExp | ((text: string) => boolean);

/** What a terminal shows for the output that it is given. It never shows half of a synchronized frame. */
export class Screen {
  readonly xterm: Terminal;
  readonly background: string;
  readonly foreground: string;
  /** Emits `change` after each frame or other piece of output, with the `performance.now()` of its arrival. */
  readonly changes = new EventEmitter();
  title = "";
  /** Set by whoever feeds the screen, so that waits fail as soon as the program is gone. */
  exited: Promise<unknown> | undefined;
  readonly #frames = new FrameCutter();

  /** `answer` receives the terminal's replies to queries. */
  constructor({ cols = 100, rows = 30, background = "#101010" }: ScreenOptions = {}, answer?: (data: string) => void) {
    this.xterm = createXterm({ cols, rows });
    this.background = background;
    this.foreground = Number.parseInt(background.slice(3, 5), 16) < 128 ? "#e0e0e0" : "#202020";
    this.xterm.onData((data) => answer?.(data));
    this.xterm.onTitleChange((title) => {
      this.title = title;
    });
    // xterm answers these in a browser, but not when headless. 4 is the palette, 12 the cursor.
    const colours = { 4: "#808080", 10: this.foreground, 11: background, 12: this.foreground };
    for (const [code, colour] of Object.entries(colours)) {
      const rgb = colour.replace(/#(..)(..)(..)/, "rgb:$1$1/$2$2/$3$3");
      this.xterm.parser.registerOscHandler(Number(code), (query) => {
        if (query.endsWith("?")) answer?.(`\x1b]${code};${query.slice(0, -1)}${rgb}\x1b\\`);
        return true;
      });
    }
  }

  write(data: string): void {
    const arrivedAt = performance.now();
    for (const piece of this.#frames.push(data)) this.xterm.write(piece, () => this.changes.emit("change", arrivedAt));
  }

  /** Resolves once all that was written so far is on the screen. */
  flush(): Promise<void> {
    return new Promise((resolve) => this.xterm.write("", resolve));
  }

  /** The visible rows, without trailing spaces. */
  lines(): string[] {
    const buffer = this.xterm.buffer.active;
    return Array.from({ length: this.xterm.rows }, (_, y) =>
      (buffer.getLine(buffer.baseY + y)?.translateToString(true, 0, this.xterm.cols) ?? "").trimEnd(),
    );
  }

  text(): string {
    return this.lines().join("\n");
  }

  cursor(): Position {
    return { x: this.xterm.buffer.active.cursorX, y: this.xterm.buffer.active.cursorY };
  }

  cell({ x, y }: Position): Cell {
    const buffer = this.xterm.buffer.active;
    const cell = buffer.getLine(buffer.baseY + y)?.getCell(x);
    if (!cell) throw new Error(`There is no cell at ${x},${y}.`);
    const hex = (rgb: number): string => `#${rgb.toString(16).padStart(6, "0")}`;
    return {
      text: cell.getChars(),
      width: cell.getWidth(),
      fg: cell.isFgDefault() ? undefined : cell.isFgRGB() ? hex(cell.getFgColor()) : cell.getFgColor(),
      bg: cell.isBgDefault() ? undefined : cell.isBgRGB() ? hex(cell.getBgColor()) : cell.getBgColor(),
      bold: !!cell.isBold(),
      dim: !!cell.isDim(),
      italic: !!cell.isItalic(),
      underline: !!cell.isUnderline(),
      inverse: !!cell.isInverse(),
    };
  }

  /** The cell at which `text` first starts. */
  find(text: string): Position {
    const y = this.lines().findIndex((line) => line.includes(text));
    const line = this.xterm.buffer.active.getLine(this.xterm.buffer.active.baseY + y);
    for (let x = 0; y >= 0 && x < this.xterm.cols; x++) {
      if (line?.getCell(x)?.getWidth() && line.translateToString(false, x).startsWith(text)) return { x, y };
    }
    throw new Error(`"${text}" is not on the screen\n${this.#framed()}`);
  }

  /** Resolves with the text of the first screen that fits. */
  waitFor(expected: Expected, timeoutMs?: number): Promise<string> {
    const fits = typeof expected === "function" ? expected : (text: string): boolean => matches(text, expected);
    return this.#wait(String(expected), fits, timeoutMs);
  }

  waitForGone(expected: string | RegExp, timeoutMs?: number): Promise<string> {
    return this.#wait(`${expected} to go`, (text) => !matches(text, expected), timeoutMs);
  }

  #wait(what: string, fits: (text: string) => boolean, timeoutMs?: number): Promise<string> {
    const check = (): string | undefined => [this.text()].find(fits);
    return waitUntil(check, {
      what,
      changes: this.changes,
      exited: this.exited,
      timeoutMs,
      show: () => this.#framed(),
    });
  }

  #framed(): string {
    return this.lines()
      .map((line) => `│${line}`)
      .join("\n");
  }
}
