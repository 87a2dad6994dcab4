// While changes keep coming they share frames, at a little over 30 a second.
const FRAME_MS = 28;
// A pause this long may be the end of a stream, whose last piece is due within one 60 Hz frame.
const LULL_MS = 11;

/** Decides when to draw. It holds a timer only while a frame is owed. */
export class Pacer {
  readonly #draw: () => void;
  #timer: NodeJS.Timeout | undefined;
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

  /** Draws when the last frame is old enough, or sooner if nothing more changes. */
  soon(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.after(Math.min(LULL_MS, this.#drawnMs + FRAME_MS - Date.now()));
  }

  /** Asks for a frame, unless one is owed already. */
  after(delayMs: number): void {
    if (!this.#stopped) this.#timer ??= setTimeout(() => this.now(), Math.max(0, delayMs));
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }
}
