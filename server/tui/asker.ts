import type { AgentEvent, Command, Questions } from "../agent/protocol.ts";
import { toError } from "../base/problem.ts";
import type { Ui } from "./ui.ts";

// Every asker hears every answer, so no two may use one ticket.
let lastTicket = 0;

/** Puts questions to the core, and matches its answers to them. */
export class Asker {
  readonly #ui: Ui;
  readonly #waiting = new Map<number, (event: AgentEvent & { type: "answer" }) => void>();

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  ask<Type extends keyof Questions>(type: Type, given: Questions[Type]["given"]): Promise<Questions[Type]["answer"]> {
    const ticket = ++lastTicket;
    return new Promise((resolve, reject) => {
      this.#waiting.set(ticket, ({ value, problem }) => {
        if (problem) reject(toError(problem));
        else resolve(value as Questions[Type]["answer"]);
      });
      this.#ui.send({ ...given, type, ticket } as Command);
    });
  }

  react(event: AgentEvent): void {
    if (event.type !== "answer") return;
    this.#waiting.get(event.ticket)?.(event);
    this.#waiting.delete(event.ticket);
  }
}
