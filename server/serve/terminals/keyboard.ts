import type { Viewer } from "../viewers/viewer.ts";

// The holder counts as typing for this long after each key.
const HELD_MS = 2000;
// Refused keys stay refused until a pause this long, or the end of a sentence would arrive without its start.
const PAUSE_MS = 1000;

/** Decides whose keys reach the program, among those who may type. */
export class Keyboard {
  /** Whoever typed last comes first, and is the holder. Arrivals join at the end. */
  #queue: Viewer[] = [];
  #heldUntilMs = 0;
  readonly #refusedAtMs = new WeakMap<Viewer, number>();

  get holder(): Viewer | undefined {
    return this.#queue[0];
  }

  add(viewer: Viewer): void {
    this.#queue.push(viewer);
  }

  remove(viewer: Viewer): void {
    if (viewer === this.holder) this.#heldUntilMs = 0;
    this.#queue = this.#queue.filter((other) => other !== viewer);
  }

  /** Makes `viewer` the holder, unless it is a guest's and another is typing. */
  take(viewer: Viewer): boolean {
    const nowMs = performance.now();
    if (viewer !== this.holder) {
      if (!viewer.isOwner && nowMs < this.#heldUntilMs) return false;
      this.#queue = [viewer, ...this.#queue.filter((other) => other !== viewer)];
    }
    this.#refusedAtMs.delete(viewer);
    this.#heldUntilMs = nowMs + HELD_MS;
    return true;
  }

  /** The same for keys, of which a run is refused as a whole. */
  press(viewer: Viewer): "taken" | "refused" | "still_refused" {
    const nowMs = performance.now();
    const sameRun = nowMs - (this.#refusedAtMs.get(viewer) ?? -PAUSE_MS) < PAUSE_MS;
    if (!sameRun && this.take(viewer)) return "taken";
    this.#refusedAtMs.set(viewer, nowMs);
    return sameRun ? "still_refused" : "refused";
  }
}
