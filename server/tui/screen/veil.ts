import type { Secrets } from "../../base/secrets.ts";
import type { Cell } from "./cells.ts";

// Every secret is at least this long.
const START_LENGTH = 8;
// Long enough that no ordinary word is taken for part of a key.
const PART_LENGTH = 12;
const RUNS = new RegExp(`[!-~]{${START_LENGTH},}`, "g");

/**
 * Covers secrets in the cells that guests are sent, whichever view drew them. A secret may be wrapped, clipped or half
 * typed, so its parts are covered too.
 */
export class Veil {
  readonly #secrets: Secrets;
  #values: readonly string[] = [];
  /** By their first characters. */
  readonly #parts = new Map<string, string[]>();

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /** Says whether there are new secrets, which may be on the screen already. */
  refresh(): boolean {
    const { values } = this.#secrets;
    if (values === this.#values) return false;
    this.#values = values;
    this.#parts.clear();
    for (const part of values.flatMap(partsOf)) {
      const start = part.slice(0, START_LENGTH);
      this.#parts.set(start, [...(this.#parts.get(start) ?? []), part]);
    }
    return true;
  }

  cover(cells: Cell[]): Cell[] {
    const covered = new Set<number>();
    const row = cells.map(({ text }) => (text.length === 1 ? text : " ")).join("");
    for (const { 0: run, index } of row.matchAll(RUNS)) {
      for (let at = index; at <= index + run.length - START_LENGTH; at++) {
        const part = this.#parts.get(row.slice(at, at + START_LENGTH))?.find((each) => row.startsWith(each, at));
        for (let x = at; x < at + (part?.length ?? 0); x++) covered.add(x);
      }
    }
    return cells.map((cell, x) => {
      const { link } = cell.pen;
      const pen = link && this.#secrets.mask(link) !== link ? { ...cell.pen, link: "" } : cell.pen;
      return covered.has(x) || pen !== cell.pen ? { text: covered.has(x) ? "•" : cell.text, pen } : cell;
    });
  }
}

/** However a secret is cut in two, the longer piece holds a part. An address or a phrase is too ordinary to cut up. */
function partsOf(secret: string): string[] {
  if (/:\/\/|\s/.test(secret)) return [secret];
  const length = Math.min(PART_LENGTH, Math.max(START_LENGTH, Math.ceil(secret.length / 2)));
  return Array.from({ length: secret.length - length + 1 }, (_, at) => secret.slice(at, at + length));
}
