/** Joins text that arrives in parts. Past its limit it keeps nothing. */
export class Parts {
  readonly #maxBytes: number;
  #text = "";
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  get isEmpty(): boolean {
    return this.#bytes === 0;
  }

  /** Says whether this is the part that went over the limit. */
  add(part: string): "over" | undefined {
    const fitted = this.#bytes <= this.#maxBytes;
    // Cut between two parts, a four-byte character is counted as three bytes in each.
    this.#bytes += Buffer.byteLength(part) - (this.#bytes > 0 && /^[\udc00-\udfff]/.test(part) ? 2 : 0);
    const fits = this.#bytes <= this.#maxBytes;
    this.#text = fits ? this.#text + part : "";
    return fitted && !fits ? "over" : undefined;
  }

  /** The whole, or nothing if it was over the limit. The next part starts afresh. */
  take(): string {
    const text = this.#text;
    this.#text = "";
    this.#bytes = 0;
    return text;
  }
}
