import type { AgentEvent } from "./protocol.ts";

/** The messages typed while a turn runs. Each one ends up in the log or back with the user. */
export class PromptQueue {
  readonly #emit: (event: AgentEvent) => void;
  #messages: string[] = [];

  constructor(emit: (event: AgentEvent) => void) {
    this.#emit = emit;
  }

  get isEmpty(): boolean {
    return this.#messages.length === 0;
  }

  add(text: string): void {
    this.#set([...this.#messages, text]);
  }

  /** Hands over each message in turn. One that `deliver` throws on stays queued. */
  drain(deliver: (text: string) => void): void {
    for (const text of this.#messages) {
      deliver(text);
      this.#set(this.#messages.slice(1));
    }
  }

  returnNewest(): void {
    this.#returnFrom(-1);
  }

  returnAll(): void {
    this.#returnFrom(0);
  }

  #returnFrom(start: number): void {
    if (this.isEmpty) return;
    const text = this.#messages.slice(start).join("\n\n");
    this.#set(this.#messages.slice(0, start));
    this.#emit({ type: "returned", text });
  }

  #set(messages: string[]): void {
    this.#messages = messages;
    this.#emit({ type: "queue", messages });
  }
}
