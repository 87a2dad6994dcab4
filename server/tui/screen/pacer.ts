import { BEAT_MS } from "../../base/beat.ts";
import { letKeysIn } from "../../base/paced.ts";

// While changes keep coming they share frames, at a little over 30 a second.
export const BEATS_A_FRAME = 2;
const FRAME_MS = BEATS_A_FRAME * (BEAT_MS + 1);
// A lump of text is spread over the time that it took to come, within these bounds. After a longer wait it is a fresh start.
const LUMP = { mostSteps: 6, longestWaitMs: 400 };
// A change this near to its frame is drawn at once, which spares the process another waking.
const EARLY_MS = 7;
const SOON_MS = 11;
const SLOWEST_MS = 100;

/** What a frame is for: only what `steadily` was told of, only keys, anything but the first of those, or anything. */
export type Occasion = "flow" | "keys" | "input" | "anything";

/** `steps` is how many frames are likely to pass before more flows in. */
type Draw = (occasion: Occasion, steps: number) => void;

/** Decides when to draw. It holds a timer only while a frame is owed. */
export class Pacer {
  readonly #draw: Draw;
  #timer: NodeJS.Timeout | undefined;
  #dueMs = 0;
  #drawnMs = 0;
  #flowedMs = 0;
  /** How long the last frame took. */
  #tookMs = 0;
  #animation: NodeJS.Timeout | undefined;
  /** What has changed since the last frame. */
  #hasFlowed = false;
  #hasChanged = false;
  #hasMoved = false;
  #stopped = false;

  constructor(draw: Draw) {
    this.#draw = draw;
  }

  now(): void {
    this.#hasChanged = true;
    this.#frame();
  }

  /** Draws now, and leaves a steady change or an animation to its own frame, so that a key does not wait for it. */
  forInput(): void {
    if (this.#stopped) return;
    const occasion = this.#hasChanged ? "input" : "keys";
    this.#hasChanged = false;
    if (!this.#hasFlowed && !this.#hasMoved) this.#cancel();
    this.#draw(occasion, 1);
  }

  /** Draws within one 60 Hz frame, which leaves time for the changes that belong with this one. */
  soon(): void {
    this.#hasChanged = true;
    this.#within(this.#breathMs ?? Math.min(SOON_MS, this.#restMs));
  }

  /** For a change that more of its kind will follow: draws when the last frame is old enough. */
  steadily(): void {
    this.#hasFlowed = true;
    const restMs = this.#breathMs ?? this.#restMs;
    if (restMs > EARLY_MS) this.#within(restMs);
    // A key need not wait for both the reading of the text and its frame.
    else void letKeysIn().then(() => this.#hasFlowed && this.#frame());
  }

  /** Sets when an animation next moves, if at all. It adds no frames to those of a stream. */
  animate(delayMs: number | undefined): void {
    clearTimeout(this.#animation);
    if (delayMs === undefined || this.#stopped) return;
    this.#animation = setTimeout(() => {
      this.#hasMoved = true;
      this.#within(this.#isFlowing ? LUMP.mostSteps * FRAME_MS + BEAT_MS : this.#restMs);
    }, delayMs);
  }

  stop(): void {
    this.#stopped = true;
    this.#cancel();
    this.animate(undefined);
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #frame(): void {
    if (this.#stopped) return;
    const occasion = this.#hasChanged || this.#hasMoved ? "anything" : "flow";
    this.#cancel();
    this.#drawnMs = Date.now();
    const waitMs = this.#hasFlowed ? this.#drawnMs - this.#flowedMs : 0;
    const steps = waitMs > LUMP.longestWaitMs ? 1 : Math.min(LUMP.mostSteps, Math.floor((waitMs + BEAT_MS) / FRAME_MS));
    if (this.#hasFlowed) this.#flowedMs = this.#drawnMs;
    this.#hasFlowed = false;
    this.#hasChanged = false;
    this.#hasMoved = false;
    this.#draw(occasion, Math.max(1, steps));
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

  get #isFlowing(): boolean {
    return Math.abs(Date.now() - this.#flowedMs) < LUMP.mostSteps * FRAME_MS;
  }

  /** Slow frames, one for each of many events, would leave no time for anything else. */
  get #breathMs(): number | undefined {
    return this.#tookMs > FRAME_MS / 2 ? Math.min(2 * this.#tookMs, SLOWEST_MS) : undefined;
  }

  get #restMs(): number {
    // The clock may have been set back.
    return Math.min(FRAME_MS, this.#drawnMs + FRAME_MS - Date.now());
  }
}
