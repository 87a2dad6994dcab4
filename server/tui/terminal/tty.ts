import { closeSync } from "node:fs";
import { isatty } from "node:tty";
import { printableLine } from "../../base/printable.ts";
import { Decoder, type Input } from "./decoder.ts";

/** How to turn each mode on, and off again. */
const MODES = [
  ["\x1b[22;0t", "\x1b[23;0t"], // The user's own title, saved
  ["\x1b[?1049h", "\x1b[?1049l"], // The alternate screen
  ["\x1b[0m", "\x1b[0m\x1b[?25h"], // Plain text and a visible cursor
  ["\x1b[?7l", "\x1b[?7h"], // No wrapping, so that a misjudged width cannot spill into the next row
  ["\x1b[?2004h", "\x1b[?2004l"], // Bracketed paste
  ["\x1b[?1002h\x1b[?1006h", "\x1b[?1006l\x1b[?1002l"], // Clicks, drags and the wheel
  ["\x1b[?1004h", "\x1b[?1004l"], // Reports of the focus, which hold notifications back
  ["\x1b[>1u\x1b[>4;2m", "\x1b[>4m\x1b[<u"], // Shift+Enter, in kitty's way and in xterm's
] as const;
const ASK_BACKGROUND = "\x1b]11;?\x07";

export interface TtyListener {
  input(inputs: Input[]): void;
  resize(): void;
  hangUp(): void;
}

/** The terminal, taken over from construction until `restore`. */
export class Tty {
  readonly #decoder: Decoder;
  #title = "";
  #cursorColour: string | undefined;
  #open = true;

  constructor(listener: TtyListener) {
    const { stdin, stdout } = process;
    this.#decoder = new Decoder(listener.input);
    stdin.on("error", listener.hangUp).on("end", listener.hangUp);
    stdout.on("error", listener.hangUp).on("resize", listener.resize);
    process.on("exit", () => {
      this.restore();
      // Node resets these last of all, and aborts if their terminal has hung up. It skips those that are closed.
      for (const descriptor of [0, 1, 2]) if (!isatty(descriptor)) closeSync(descriptor);
    });
    stdin.setRawMode(true).setEncoding("utf8");
    // Until raw mode began, the terminal driver turned Enter into a line feed. The first poll reads all of that.
    let typedAhead = true;
    setImmediate(() => {
      typedAhead = false;
    });
    stdin.on("data", (data: string) => this.#decoder.read(typedAhead ? data.replaceAll("\n", "\r") : data));
    this.write(MODES.map(([on]) => on).join("") + ASK_BACKGROUND);
  }

  get size(): { width: number; height: number } {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  write(bytes: string): void {
    if (bytes && this.#open) process.stdout.write(bytes);
  }

  setTitle(title: string): void {
    if (title !== this.#title) this.write(`\x1b]2;${printableLine(title)}\x07`);
    this.#title = title;
  }

  /** `#rrggbb`, or none for the terminal's own. */
  setCursorColour(colour: string | undefined): void {
    if (colour !== this.#cursorColour) this.write(colour ? `\x1b]12;${colour}\x07` : "\x1b]112\x07");
    this.#cursorColour = colour;
  }

  copy(text: string): void {
    this.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
  }

  restore(): void {
    if (!this.#open) return;
    this.setCursorColour(undefined);
    this.write(MODES.reduce((bytes, [, off]) => off + bytes, ""));
    this.#open = false;
    this.#decoder.close();
    process.stdin.setRawMode(false).pause();
  }
}
