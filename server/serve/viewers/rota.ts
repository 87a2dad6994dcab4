// At this pace 100 viewers are each served about eight times a second, and a key waits for two sends at most.
const PER_TURN = 2;
const TURN_MS = 2;

interface Served {
  flush(): void;
}

/**
 * Serves those who only watch a few at a time. Sending a frame to a whole crowd at once would hold up the next key.
 * The larger the crowd, the more output each of them gets in one piece, so the cost stays the same.
 */
export class Rota {
  readonly #waiting = new Set<Served>();

  add(viewer: Served): void {
    if (this.#waiting.size === 0) setTimeout(() => this.#turn(), TURN_MS);
    this.#waiting.add(viewer);
  }

  #turn(): void {
    const served = [...this.#waiting].slice(0, PER_TURN);
    for (const viewer of served) this.#waiting.delete(viewer);
    if (this.#waiting.size > 0) setTimeout(() => this.#turn(), TURN_MS);
    for (const viewer of served) viewer.flush();
  }
}
