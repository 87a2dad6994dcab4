import { randomUUID } from "node:crypto";
import type { SuggestionOutcome } from "../../../shared/protocol.ts";
import type { ServerText } from "../../../shared/server-phrases.ts";
import type { Sender, Viewer } from "../viewers/viewer.ts";

const MAX_WAITING_PER_LINK = 10;
const MAX_WAITING = 50;

/** The link that a suggestion came by, and its author's own number for it. */
export function originOf(id: string): { share: string; number: number } {
  const [share = "", number] = id.split(" ");
  return { share, number: Number(number) };
}

/**
 * One terminal's suggestions: how many wait, and what became of the latest. They go by link, since a socket is soon
 * lost and a new one costs nothing. An id holds its origin, because the TUI's desk outlasts this process.
 */
export class Suggestions {
  readonly #viewers: () => Viewer[];
  readonly #waiting = new Set<string>();
  #settled: { id: string; outcome: SuggestionOutcome }[] = [];

  constructor(viewers: () => Viewer[]) {
    this.#viewers = viewers;
  }

  /** Why this viewer can make no more for now. */
  crowding({ share }: Viewer): ServerText | undefined {
    const own = [...this.#waiting].filter((id) => originOf(id).share === share).length;
    if (own < MAX_WAITING_PER_LINK && this.#waiting.size < MAX_WAITING) return undefined;
    const count = own < MAX_WAITING_PER_LINK ? this.#waiting.size : own;
    return `${count} suggestions are waiting, which is the limit. Send this once the owner has read some.`;
  }

  /** Gives its id. */
  add({ viewer, id: number }: Sender): string {
    const id = `${viewer.share} ${number} ${randomUUID()}`;
    this.#waiting.add(id);
    return id;
  }

  /** It never arrived. */
  drop(id: string): void {
    this.#waiting.delete(id);
  }

  settle(id: string, outcome: SuggestionOutcome): void {
    this.#waiting.delete(id);
    this.#settled = [...this.#settled, { id, outcome }].slice(-MAX_WAITING);
    for (const viewer of this.#viewers()) tell(viewer, id, outcome);
  }

  dismissAll(): void {
    for (const id of this.#waiting) this.settle(id, "dismissed");
  }

  /** Tells an arrival what they may have missed. */
  greet(viewer: Viewer): void {
    for (const { id, outcome } of this.#settled) tell(viewer, id, outcome);
  }
}

function tell(viewer: Viewer, id: string, outcome: SuggestionOutcome): void {
  const { share, number } = originOf(id);
  if (viewer.share === share) viewer.send({ type: "suggestion", id: number, outcome });
}
