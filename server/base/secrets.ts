import type { Env } from "./home.ts";

export const MASK = "[secret]";
// Placeholder keys such as "ollama" or "EMPTY" are shorter, and masking them would mangle ordinary text.
const MIN_SECRET_LENGTH = 8;

/** The values of our own keys and tokens, kept away from the model, the log, the screen and child processes. */
export class Secrets {
  #values: string[] = [];

  /** A new list each time that one is added. */
  get values(): readonly string[] {
    return this.#values;
  }

  add(value: string | undefined): void {
    if (!value || value.length < MIN_SECRET_LENGTH || this.#values.includes(value)) return;
    // Longest first, so that a secret which contains another is masked whole.
    this.#values = [...this.#values, value].sort((a, b) => b.length - a.length);
  }

  mask(text: string): string {
    return this.#values.reduce((masked, value) => masked.replaceAll(value, MASK), text);
  }

  /** Masks text that arrives in pieces, holding back an ending that may be the start of a secret. */
  maskStream(): { push(piece: string): string; end(): string } {
    let held = "";
    return {
      push: (piece: string): string => {
        const text = this.mask(held + piece);
        const cut = text.length - Math.max(0, ...this.#values.map((value) => overlap(text, value)));
        held = text.slice(cut);
        return text.slice(0, cut);
      },
      end: (): string => held,
    };
  }

  /** `env` without the variables that hold a secret. */
  strip(env: Env): Env {
    return Object.fromEntries(Object.entries(env).filter(([, value = ""]) => this.mask(value) === value));
  }
}

/** The length of the longest ending of `text` that starts `value` without completing it. */
function overlap(text: string, value: string): number {
  for (let length = Math.min(text.length, value.length - 1); length > 0; length--) {
    if (text.endsWith(value.slice(0, length))) return length;
  }
  return 0;
}
