// Just inside one 60 Hz frame, so that the last piece of a stream is never later than that.
const FRAME_MS = 15;

/** Decides when to draw. It holds a timer only while a frame is owed. */
export class Pacer {
  readonly #draw: () => void;
  #timer: NodeJS.Timeout | undefined;
  #dueMs = Number.POSITIVE_INFINITY;
  #drawnMs = 0;
  #stopped = false;

  constructor(draw: () => void) {
    this.#draw = draw;
  }

  now(): void {
    if (this.#stopped) return;
    clearTimeout(this.#timer);
    this.#dueMs = Number.POSITIVE_INFINITY;
    this.#drawnMs = Date.now();
    this.#draw();
  }

  /** Draws as soon as the last frame is old enough. */
  soon(): void {
    this.within(Math.min(FRAME_MS, this.#drawnMs + FRAME_MS - Date.now()));
  }

  within(delayMs: number): void {
    const dueMs = Date.now() + delayMs;
    if (this.#stopped || dueMs >= this.#dueMs) return;
    clearTimeout(this.#timer);
    this.#dueMs = dueMs;
    this.#timer = setTimeout(() => this.now(), Math.max(0, delayMs));
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }
}
