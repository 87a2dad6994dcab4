// While changes keep coming they share frames, at a little over 30 a second.
const FRAME_MS = 32;
// A change this near to its frame is drawn at once, which spares the process another waking.
const EARLY_MS = 7;
const SOON_MS = 11;
const SLOWEST_MS = 100;

/** What a frame is for: only what `steadily` was told of, only input while such a change waits, or anything. */
export type Occasion = "flow" | "input" | "anything";

/** Decides when to draw. It holds a timer only while a frame is owed. */
export class Pacer {
  readonly #draw: (occasion: Occasion) => void;
  #timer: NodeJS.Timeout | undefined;
  #dueMs = 0;
  #drawnMs = 0;
  /** How long the last frame took. */
  #tookMs = 0;
  /** What has changed since the last frame. */
  #changed: "nothing" | "flow" | "anything" = "nothing";
  #stopped = false;

  constructor(draw: (occasion: Occasion) => void) {
    this.#draw = draw;
  }

  now(): void {
    this.#changed = "anything";
    this.#frame();
  }

  /** Draws now, and leaves a steady change to its own frame, so that a key does not wait for it. */
  forInput(): void {
    if (this.#changed !== "flow") this.now();
    else if (!this.#stopped) this.#draw("input");
  }

  /** Draws within one 60 Hz frame, which leaves time for the changes that belong with this one. */
  soon(): void {
    this.#changed = "anything";
    // Slow frames, one for each of many events, would leave no time for anything else.
    const isSlow = this.#tookMs > FRAME_MS / 2;
    this.#within(isSlow ? Math.min(2 * this.#tookMs, SLOWEST_MS) : Math.min(SOON_MS, this.#restMs));
  }

  /** For a change that more of its kind will follow: draws when the last frame is old enough. */
  steadily(): void {
    if (this.#changed === "nothing") this.#changed = "flow";
    const restMs = this.#restMs;
    if (restMs <= EARLY_MS) this.#frame();
    else this.#within(restMs);
  }

  /** For animation, which must not add frames to those of a stream. */
  after(delayMs: number): void {
    this.#within(Math.max(delayMs, this.#restMs));
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #frame(): void {
    if (this.#stopped) return;
    const occasion = this.#changed === "flow" ? "flow" : "anything";
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#changed = "nothing";
    this.#drawnMs = Date.now();
    this.#draw(occasion);
    this.#tookMs = Date.now() - this.#drawnMs;
  }

  /** Asks for a frame, unless one is owed by then already. */
  #within(delayMs: number): void {
    const dueMs = Date.now() + Math.max(0, delayMs);
    if (this.#stopped || (this.#timer && this.#dueMs <= dueMs + 1)) return;
    clearTimeout(this.#timer);
    this.#dueMs = dueMs;
    this.#timer = setTimeout(() => this.#frame(), Math.max(0, delayMs));
  }

  get #restMs(): number {
    // The clock may have been set back.
    return Math.min(FRAME_MS, this.#drawnMs + FRAME_MS - Date.now());
  }
}
