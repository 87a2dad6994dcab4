// While changes keep coming they share frames, at a little over 30 a second.
const FRAME_MS = 30;
const SOON_MS = 11;

/** Decides when to draw. It holds a timer only while a frame is owed. */
export class Pacer {
  readonly #draw: () => void;
  #timer: NodeJS.Timeout | undefined;
  #dueMs = 0;
  #drawnMs = 0;
  #stopped = false;

  constructor(draw: () => void) {
    this.#draw = draw;
  }

  now(): void {
    if (this.#stopped) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#drawnMs = Date.now();
    this.#draw();
  }

  /** Draws within one 60 Hz frame, which leaves time for the changes that belong with this one. */
  soon(): void {
    this.#within(Math.min(SOON_MS, this.#restMs));
  }

  /** For a change that more of its kind will follow: draws when the last frame is old enough. */
  steadily(): void {
    this.after(0);
  }

  /** For animation, which must not add frames to those of a stream. */
  after(delayMs: number): void {
    this.#within(Math.max(delayMs, this.#restMs));
  }

  /** Asks for a frame, unless one is owed by then already. */
  #within(delayMs: number): void {
    const dueMs = Date.now() + Math.max(0, delayMs);
    if (this.#stopped || (this.#timer && this.#dueMs <= dueMs + 1)) return;
    clearTimeout(this.#timer);
    this.#dueMs = dueMs;
    this.#timer = setTimeout(() => this.now(), Math.max(0, delayMs));
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  get #restMs(): number {
    // The clock may have been set back.
    return Math.min(FRAME_MS, this.#drawnMs + FRAME_MS - Date.now());
  }
}
