import { randomUUID } from "node:crypto";
import type { Down, Up } from "../../channel/messages.ts";
import type { Viewer } from "../viewers/viewer.ts";

const MAX_UNRECEIPTED = 100;
const MAX_SUGGESTIONS_PER_LINK = 10;
const MAX_SUGGESTIONS = 50;

const NOT_RUNNING = "The agent is not running, or not answering. Send it again when it is back.";

type Parcel = { type: "compose" | "suggest"; text: string } | { type: "attach"; path: string };

/** Who sent something, and their own number for it. */
export interface Sender {
  viewer: Viewer;
  id: number;
}

/** Carries messages, suggestions and files to the TUI, and its word on each back to the viewer who sent it. */
export class Deliveries {
  readonly #send: (message: Down) => boolean;
  readonly #unreceipted = new Map<string, Sender>();
  readonly #suggestions = new Map<string, Sender>();

  constructor(send: (message: Down) => boolean) {
    this.#send = send;
  }

  /** Gives the problem, if it could not even be sent. */
  deliver(sender: Sender, parcel: Parcel): string | undefined {
    const crowded = parcel.type === "suggest" ? this.#crowding(sender.viewer) : undefined;
    if (crowded) return crowded;
    const id = randomUUID();
    const sent = this.#unreceipted.size < MAX_UNRECEIPTED && this.#send({ ...parcel, id, from: sender.viewer.person });
    if (!sent) return NOT_RUNNING;
    this.#unreceipted.set(id, sender);
    if (parcel.type === "suggest") this.#suggestions.set(id, sender);
    return undefined;
  }

  receipt({ id, problem }: { id: string; problem?: string }): void {
    const sender = this.#unreceipted.get(id);
    this.#unreceipted.delete(id);
    if (problem) this.#suggestions.delete(id);
    sender?.viewer.send({ type: "receipt", id: sender.id, problem });
  }

  outcome({ id, outcome }: Extract<Up, { type: "suggestion" }>): void {
    const sender = this.#suggestions.get(id);
    this.#suggestions.delete(id);
    sender?.viewer.send({ type: "suggestion", id: sender.id, outcome });
  }

  /** The TUI has ended. Its suggestions wait on its desk for the next, unless the user exited. */
  reset(userLeft: boolean): void {
    const problem = "The agent stopped just then. If this has not arrived once it is back, send it again.";
    for (const id of this.#unreceipted.keys()) this.receipt({ id, problem });
    if (userLeft) this.#suggestions.clear();
  }

  /** Counted by link, since a new socket costs nothing. */
  #crowding({ share }: Viewer): string | undefined {
    const waiting = [...this.#suggestions.values()];
    const own = waiting.filter(({ viewer }) => viewer.share === share).length;
    if (own < MAX_SUGGESTIONS_PER_LINK && waiting.length < MAX_SUGGESTIONS) return undefined;
    const count = own < MAX_SUGGESTIONS_PER_LINK ? waiting.length : own;
    return `${count} suggestions are waiting, which is the limit. Send this once the owner has read some.`;
  }
}
