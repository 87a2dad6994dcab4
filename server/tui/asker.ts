import type { AgentEvent, Command, Questions } from "../agent/protocol.ts";
import { toError } from "../base/problem.ts";
import type { Ui } from "./ui.ts";
import { reasonOf } from "./words/problems.ts";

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

/** Keeps one question in flight, so that a held key costs no more than its last press. */
export class Latest<Key, Value> {
  /** For the key that was wanted last. Unset until it has come. */
  value: Value | undefined;
  problem: string | undefined;
  readonly #load: (key: Key) => Promise<Value>;
  readonly #onChange: () => void;
  #wanted: { key: Key } | undefined;
  #isLoading = false;

  constructor(load: (key: Key) => Promise<Value>, onChange: () => void) {
    [this.#load, this.#onChange] = [load, onChange];
  }

  want(key: Key): void {
    [this.#wanted, this.value, this.problem] = [{ key }, undefined, undefined];
    if (!this.#isLoading) void this.#run(this.#wanted);
  }

  async #run(wanted: { key: Key }): Promise<void> {
    this.#isLoading = true;
    const [outcome] = await Promise.allSettled([this.#load(wanted.key)]);
    this.#isLoading = false;
    if (this.#wanted && this.#wanted !== wanted) return this.#run(this.#wanted);
    if (outcome.status === "fulfilled") this.value = outcome.value;
    else this.problem = reasonOf(outcome.reason);
    this.#onChange();
  }
}
