import type { Connection } from "../first/connection.ts";
import { relay, say } from "../words/say.ts";

export interface Ticket {
  id: number;
  /** Resolves when the agent has taken the thing, with nothing, or else with the reason why not. */
  problem: Promise<string | undefined>;
}

/** Numbers what is sent with `compose` and `upload`, and waits for the server's word on each. */
export class Receipts {
  readonly #waiting = new Map<number, (problem?: string) => void>();
  /** From the clock, so that an answer meant for the page before a reload matches nothing. */
  #lastId = Date.now();

  constructor(connection: Connection) {
    connection.listen((event) => {
      if (event.type === "receipt") this.#settle(event.id, event.problem && relay(event.problem));
      if (event.type !== "connecting" && event.type !== "offline" && event.type !== "rejected") return;
      for (const id of this.#waiting.keys()) {
        this.#settle(id, say("The connection was lost on the way. Check the screen before sending it again."));
      }
    });
  }

  expect(): Ticket {
    const id = ++this.#lastId;
    return { id, problem: new Promise((resolve) => this.#waiting.set(id, resolve)) };
  }

  isWaiting(id: number): boolean {
    return this.#waiting.has(id);
  }

  #settle(id: number, problem?: string): void {
    this.#waiting.get(id)?.(problem);
    this.#waiting.delete(id);
  }
}
