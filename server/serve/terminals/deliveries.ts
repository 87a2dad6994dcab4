import { randomUUID } from "node:crypto";
import type { ServerText } from "../../../shared/server-phrases.ts";
import type { Down } from "../../channel/messages.ts";
import type { Sender } from "../viewers/viewer.ts";
import type { Suggestions } from "./suggestions.ts";

const MAX_UNRECEIPTED = 100;

const NOT_RUNNING = "The agent is not running, or not answering. Send it again when it is back.";

type Parcel = { type: "compose" | "suggest"; text: string } | { type: "attach"; path: string };

/** Carries messages, suggestions and files to the TUI, and its receipt for each back to the viewer who sent it. */
export class Deliveries {
  readonly #send: (message: Down) => boolean;
  readonly #suggestions: Suggestions;
  readonly #unreceipted = new Map<string, Sender>();

  constructor(send: (message: Down) => boolean, suggestions: Suggestions) {
    this.#send = send;
    this.#suggestions = suggestions;
  }

  /** Gives the problem, if it could not even be sent. */
  deliver(sender: Sender, parcel: Parcel): ServerText | undefined {
    const crowded = parcel.type === "suggest" ? this.#suggestions.crowding(sender.viewer) : undefined;
    if (crowded) return crowded;
    const id = parcel.type === "suggest" ? this.#suggestions.add(sender) : randomUUID();
    const sent = this.#unreceipted.size < MAX_UNRECEIPTED && this.#send({ ...parcel, id, from: sender.viewer.person });
    if (sent) this.#unreceipted.set(id, sender);
    else this.#suggestions.drop(id);
    return sent ? undefined : NOT_RUNNING;
  }

  receipt({ id, problem }: { id: string; problem?: string }): void {
    const sender = this.#unreceipted.get(id);
    this.#unreceipted.delete(id);
    if (problem) this.#suggestions.drop(id);
    sender?.viewer.send({ type: "receipt", id: sender.id, problem });
  }

  /** The TUI has ended. */
  reset(): void {
    const problem: ServerText = "The agent stopped just then. If this has not arrived once it is back, send it again.";
    for (const id of this.#unreceipted.keys()) this.receipt({ id, problem });
  }
}
