import type { Settings } from "../config/settings.ts";

// With the caps switched off, memory still needs a bound. No window holds this much.
const MOST_CHARS = 4_000_000;
// For a heading and a word on how to continue.
const FRAME = " ".repeat(600);

/** How much one result may hold: in characters, in bytes, and of the model's context. */
export class Cap {
  readonly chars: number;
  readonly #bytes: number;
  readonly #contextShare: (text: string) => number;

  constructor(settings: Settings, contextShare: (text: string) => number = () => 0) {
    this.chars = Math.min(settings["context.tool_output_max_chars"] || MOST_CHARS, MOST_CHARS);
    this.#bytes = settings["context.tool_output_max_bytes"] || Number.POSITIVE_INFINITY;
    this.#contextShare = contextShare;
  }

  /** The share that a tool which pages its own output may fill. */
  get page(): number {
    return Math.max(0.5, 1 - this.share(FRAME));
  }

  /** The part of the cap that the text takes up: over 1, it does not fit. */
  share(text: string): number {
    return Math.max(text.length / this.chars, Buffer.byteLength(text) / this.#bytes, this.#contextShare(text));
  }

  /** As much of the start as takes up `share`, ending with a whole line where it can. */
  head(text: string, share: number = this.page): string {
    const head = this.#fit(Math.min(text.length, this.chars), share, (chars) => text.slice(0, chars));
    const end = head.lastIndexOf("\n");
    return head.length < text.length && end > head.length / 2 ? head.slice(0, end) : head;
  }

  /** Keeps the head and the tail, one part to two: a command's verdict tends to come last. */
  apply(text: string, rest = "Ask for a smaller part to see it."): string {
    if (this.share(text) <= 1) return text.toWellFormed();
    const gap = `\n[… The middle is left out. ${rest} …]\n`;
    const third = Math.floor(Math.min(text.length, this.chars - gap.length) / 3);
    return this.#fit(third, 1, (chars) => text.slice(0, chars) + gap + text.slice(text.length - 2 * chars));
  }

  #fit(most: number, share: number, cut: (chars: number) => string): string {
    for (let chars = Math.max(0, most); ; ) {
      const text = cut(chars).toWellFormed();
      const excess = this.share(text) / share;
      if (excess <= 1 || chars === 0) return text;
      chars = Math.floor(chars / Math.max(excess, 1.02));
    }
  }
}

/** Mask a line before cutting it: half a secret is no longer recognised. */
export function cutLine(line: string, maxChars: number): string {
  return line.length > maxChars ? `${line.slice(0, maxChars).toWellFormed()}… [cut]` : line;
}

export function counted<One extends string, Many extends string = `${One}s`>(
  count: number,
  one: One,
  many = `${one}s` as Many,
): NoInfer<`1 ${One}` | `${number} ${Many}`> {
  return count === 1 ? `1 ${one}` : `${count} ${many}`;
}
