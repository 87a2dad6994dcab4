import { decodePrintableKey, parseKey } from "@earendil-works/pi-tui/dist/keys.js";
import { StdinBuffer } from "@earendil-works/pi-tui/dist/stdin-buffer.js";
import { parseOscColorResponse } from "@earendil-works/pi-tui/dist/terminal-colors.js";
import type { Point } from "../screen/frame.ts";

/** What goes to whatever has the keyboard. `name` is as in `ctrl+end`; every key for a new line is `newline`. */
export type Keystroke =
  { type: "key"; name: string } | { type: "text"; text: string } | { type: "paste"; text: string };

export type Mouse = Point &
  ({ type: "pointer"; action: "press" | "drag" | "release" } | { type: "wheel"; lines: number });

export type Input = Keystroke | Mouse | { type: "background"; dark: boolean } | { type: "focus"; gained: boolean };

const WHEEL_LINES = 3;
const NEWLINE_KEYS = /^(ctrl\+j|(shift|ctrl|alt)\+enter)$/;

function decodeMouse([code = 0, column = 1, row = 1]: number[], released: boolean): Mouse | undefined {
  const point = { x: column - 1, y: row - 1 };
  // Of the modifiers only Alt counts: with it the wheel moves one line, which is how the page follows a finger.
  const lines = code & 0b1000 ? 1 : WHEEL_LINES;
  const button = code & ~0b11100;
  if (button === 64 || button === 65) return { type: "wheel", lines: button === 64 ? -lines : lines, ...point };
  if (button === 32) return { type: "pointer", action: "drag", ...point };
  return button === 0 ? { type: "pointer", action: released ? "release" : "press", ...point } : undefined;
}

function decode(sequence: string): Input | undefined {
  if (/^[^\x00-\x1f\x7f]$/.test(sequence)) return { type: "text", text: sequence };
  const mouse = /^\x1b\[<(\d+;\d+;\d+)([Mm])$/.exec(sequence);
  if (mouse?.[1]) return decodeMouse(mouse[1].split(";").map(Number), mouse[2] === "m");
  if (sequence === "\x1b[I" || sequence === "\x1b[O") return { type: "focus", gained: sequence.endsWith("I") };
  const colour = parseOscColorResponse(sequence);
  if (colour?.target === "background" && colour.rgb) {
    const { r, g, b } = colour.rgb;
    return { type: "background", dark: 0.299 * r + 0.587 * g + 0.114 * b < 128 };
  }
  const name = sequence === "\n" ? "ctrl+j" : parseKey(sequence);
  const text = name?.endsWith("backspace") ? undefined : decodePrintableKey(sequence);
  if (text) return { type: "text", text };
  return name ? { type: "key", name: NEWLINE_KEYS.test(name) ? "newline" : name } : undefined;
}

/** Turns what the terminal sends into inputs, handing over all that one read holds together. */
export class Decoder {
  // A lone ESC is the Esc key after a moment. The rest of a longer sequence is worth waiting for on a slow link.
  readonly #buffer = new StdinBuffer({ escapeTimeout: 50, timeout: 1000 });
  readonly #deliver: (inputs: Input[]) => void;
  #inputs: Input[] = [];
  #reading = false;

  constructor(deliver: (inputs: Input[]) => void) {
    this.#deliver = deliver;
    this.#buffer.on("data", (sequence) => this.#add(decode(sequence)));
    // Terminals send a pasted line break as CR.
    this.#buffer.on("paste", (text) => this.#add({ type: "paste", text: text.replace(/\r\n?/g, "\n") }));
  }

  read(data: string): void {
    this.#reading = true;
    this.#buffer.process(data);
    this.#reading = false;
    this.#flush();
  }

  close(): void {
    this.#buffer.destroy();
  }

  #add(input: Input | undefined): void {
    const last = this.#inputs.at(-1);
    if (input?.type === "text" && last?.type === "text") last.text += input.text;
    else if (input) this.#inputs.push(input);
    if (!this.#reading) this.#flush();
  }

  #flush(): void {
    if (this.#inputs.length > 0) this.#deliver(this.#inputs.splice(0));
  }
}
