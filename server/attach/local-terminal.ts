import { closeSync, openSync } from "node:fs";
import { isatty, ReadStream } from "node:tty";
import { StdinBuffer } from "@earendil-works/pi-tui/dist/stdin-buffer.js";
import type { Size } from "../../shared/protocol.ts";
import { printableLine } from "../base/printable.ts";

/** Every mode that is ever turned on here, and how to turn it off again, in the order of turning on. */
const MODES = {
  title: ["\x1b[22;0t", "\x1b[23;0t"],
  screen: ["\x1b[?1049h\x1b[?7l", "\x1b[0m\x1b[?25h\x1b[?7h\x1b[?1049l"],
  paste: ["\x1b[?2004h", "\x1b[?2004l"],
  focus: ["\x1b[?1004h", "\x1b[?1004l"],
  mouse: ["\x1b[?1002h\x1b[?1006h", "\x1b[?1006l\x1b[?1002l"],
  applicationArrows: ["\x1b[?1h", "\x1b[?1l"],
  // Shift+Enter, in kitty's way and in xterm's.
  modifiedKeys: ["\x1b[>1u\x1b[>4;2m", "\x1b[>4m\x1b[<u"],
} as const;

type Mode = keyof typeof MODES;

export interface LocalListener {
  /** One key or report. */
  sequence(sequence: string): void;
  paste(text: string): void;
  resize(): void;
  /** It can take more output. */
  drain(): void;
  hangUp(): void;
}

export function windowSize(): Size {
  return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

/** The user's own terminal, taken over from construction until `restore` or the end of the process. */
export class LocalTerminal {
  // Standard input may have been a pipe that carried the link.
  readonly #keyboard = process.stdin.isTTY ? process.stdin : new ReadStream(openSync("/dev/tty", "r"));
  readonly #buffer = new StdinBuffer({ escapeTimeout: 20, timeout: 1000 });
  readonly #on = new Set<Mode>();
  #title = "";
  #open = true;

  constructor(listener: LocalListener) {
    process.stdout.on("error", listener.hangUp).on("resize", listener.resize).on("drain", listener.drain);
    process.on("exit", () => {
      this.restore();
      // Node aborts when it resets a terminal that has hung up, unless that is closed first.
      for (const descriptor of [0, 1, 2].filter((each) => !isatty(each))) closeSync(descriptor);
    });
    this.#buffer.on("data", listener.sequence).on("paste", listener.paste);
    this.#keyboard.on("error", listener.hangUp).on("end", listener.hangUp);
    this.#keyboard.setRawMode(true).setEncoding("utf8");
    this.#keyboard.on("data", (data: string) => this.#buffer.process(data)).resume();
    for (const mode of ["title", "screen", "paste", "focus", "mouse"] as const) this.set(mode, true);
  }

  get isBusy(): boolean {
    return process.stdout.writableNeedDrain;
  }

  write(bytes: string): void {
    if (this.#open && bytes) process.stdout.write(bytes);
  }

  set(mode: Mode, on: boolean): void {
    if (this.#on.has(mode) === on) return;
    if (on) this.#on.add(mode);
    else this.#on.delete(mode);
    this.write(MODES[mode][on ? 0 : 1]);
  }

  setTitle(title: string): void {
    if (title === this.#title) return;
    this.#title = title;
    this.write(`\x1b]2;${printableLine(title).slice(0, 200)}\x07`);
  }

  copy(text: string): void {
    this.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
  }

  restore(): void {
    if (!this.#open) return;
    for (const mode of [...this.#on].reverse()) this.set(mode, false);
    this.#open = false;
    this.#buffer.destroy();
    this.#keyboard.setRawMode(false).pause();
  }
}
