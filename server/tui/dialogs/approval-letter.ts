// A letter counts once no other key has followed it for this long. Otherwise it began a word.
const QUIET_MS = 350;
// Nobody reads a question faster than this, so an earlier key gets longer to prove that it was meant.
const READING_MS = 800;

/** Holds a letter back until it is clear that it answers the question, and is not the start of a message. */
export class HeldLetter {
  #askedMs = Date.now();
  #held: { letter: string; timer: NodeJS.Timeout } | undefined;

  get letter(): string | undefined {
    return this.#held?.letter.toLowerCase();
  }

  /** Whether the question is too new to have been read. */
  get isEarly(): boolean {
    return Date.now() < this.#askedMs + READING_MS;
  }

  /** The question has changed. */
  restart(): void {
    this.#askedMs = Date.now();
  }

  hold(letter: string, act: () => void): void {
    const settle = (): void => {
      if (this.#held?.timer !== timer) return;
      this.release();
      act();
    };
    // If the program was busy, the next key may be waiting unread. It is read before an immediate runs.
    const timer = setTimeout(() => setImmediate(settle), Math.max(QUIET_MS, this.#askedMs + READING_MS - Date.now()));
    this.#held = { letter, timer };
  }

  /** Gives the letter back as it was typed, without acting on it. */
  release(): string | undefined {
    const held = this.#held;
    this.#held = undefined;
    clearTimeout(held?.timer);
    return held?.letter;
  }
}
