import { openCore } from "../agent/core.ts";
import type { AgentEvent, Command, Core, CoreOptions, Emit } from "../agent/protocol.ts";

interface Exchange {
  events: AgentEvent[];
  /** Whether it also waits for the work that its command started. */
  untilIdle: boolean;
  isHandled: boolean;
  resolve(events: AgentEvent[]): void;
}

/** What tells how a command went. */
const TELLING = /^(warning|returned|configured|earlier|answer)$/;

/** A core whose commands can be waited for, as the protocol's requests must be. */
export class Line {
  readonly #exchanges = new Map<number, Exchange>();
  #core: Core | undefined;
  #lastTicket = 0;
  #isIdle = true;

  async open(options: CoreOptions, listener: Emit): Promise<void> {
    this.#core = await openCore(options, (event) => {
      listener(event);
      this.#hear(event);
    });
  }

  send(command: Command): void {
    this.#core?.send(command);
  }

  /** Resolves, once the command has been carried out, with the events that tell how it went. */
  exchange(command: Command | undefined, untilIdle = false): Promise<AgentEvent[]> {
    return new Promise((resolve) => {
      if (!this.#core) return resolve([]);
      const ticket = ++this.#lastTicket;
      this.#exchanges.set(ticket, { events: [], untilIdle, isHandled: false, resolve });
      if (command) this.send(command);
      // Commands take effect in order, so the answer to this one follows all that the first does at once.
      this.send({ type: "describe_session", ticket });
    });
  }

  async close(): Promise<void> {
    const core = this.#core;
    this.#core = undefined;
    await core?.close();
    for (const { events, resolve } of this.#exchanges.values()) resolve(events);
    this.#exchanges.clear();
  }

  #hear(event: AgentEvent): void {
    if (event.type === "activity") this.#isIdle = event.activity.kind === "idle";
    const isTelling = TELLING.test(event.type) || (event.type === "entry" && event.entry.type === "turn_end");
    let isFirstInLine = true;
    for (const [ticket, exchange] of this.#exchanges) {
      // A command that still waits its turn has caused nothing yet.
      if (isTelling && (exchange.isHandled || isFirstInLine)) exchange.events.push(event);
      isFirstInLine &&= exchange.isHandled;
      exchange.isHandled ||= event.type === "answer" && event.ticket === ticket;
      if (!exchange.isHandled || (exchange.untilIdle && !this.#isIdle)) continue;
      this.#exchanges.delete(ticket);
      exchange.resolve(exchange.events);
    }
  }
}
