import type { Secrets } from "../../base/secrets.ts";
import type { Run } from "./runs.ts";

// Every secret is at least this long.
const START_LENGTH = 8;
// Long enough that no ordinary word is taken for part of a key.
const PART_LENGTH = 12;
const WORDS = new RegExp(`[!-~]{${START_LENGTH},}`, "g");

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

  cover(runs: Run[]): Run[] {
    const row = runs
      .map(({ kind, text, width }) => (kind === "narrow" || text.length === 1 ? text : "").padEnd(width))
      .join("");
    let covered = row;
    for (const { 0: word, index } of row.matchAll(WORDS)) {
      for (let at = index; at <= index + word.length - START_LENGTH; at++) {
        const part = this.#parts.get(row.slice(at, at + START_LENGTH))?.find((each) => row.startsWith(each, at));
        if (part) covered = covered.slice(0, at) + "•".repeat(part.length) + covered.slice(at + part.length);
      }
    }
    let x = 0;
    return runs.map((run): Run => {
      const [bare, text] = [row.slice(x, x + run.width), covered.slice(x, x + run.width)];
      x += run.width;
      const { link } = run.pen;
      const pen = link && this.#secrets.mask(link) !== link ? { ...run.pen, link: "" } : run.pen;
      if (text !== bare) return { kind: "narrow", text, width: run.width, pen };
      return pen === run.pen ? run : { ...run, pen };
    });
  }
}

/** However a secret is cut in two, the longer piece holds a part. An address or a phrase is too ordinary to cut up. */
function partsOf(secret: string): string[] {
  if (/:\/\/|\s/.test(secret)) return [secret];
  const length = Math.min(PART_LENGTH, Math.max(START_LENGTH, Math.ceil(secret.length / 2)));
  return Array.from({ length: secret.length - length + 1 }, (_, at) => secret.slice(at, at + length));
}
