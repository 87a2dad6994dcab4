import type { AgentEvent } from "../../agent/protocol.ts";
import type { Ui } from "../ui.ts";

type Key = number | string;

/**
 * The interface shows one approval and one set of questions at a time, but the chat and each node of a workflow may all
 * be asking. This lets them through in the order in which they came.
 */
export class Turnstile {
  readonly #ui: Ui;
  readonly #approvals = new Map<Key, AgentEvent>();
  readonly #questions = new Map<Key, AgentEvent>();

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  /** The ids of those on show. */
  get shown(): Key[] {
    return [this.#approvals, this.#questions].flatMap((line) => first(line) ?? []);
  }

  holds(event: AgentEvent): boolean {
    switch (event.type) {
      case "approval":
        return first(this.#approvals.set(event.request.id, event)) !== event.request.id;
      case "questions":
        return first(this.#questions.set(event.callId, event)) !== event.callId;
      case "approval_closed":
        return this.#leave(this.#approvals, event.requestId);
      case "questions_closed":
        return this.#leave(this.#questions, event.callId);
      case "opened":
        // Another chat takes every dialog off the screen.
        for (const line of [this.#approvals, this.#questions]) this.#showFirst(line);
        return false;
      default:
        return false;
    }
  }

  #leave(line: Map<Key, AgentEvent>, key: Key): boolean {
    const wasHeld = line.has(key) && first(line) !== key;
    if (line.delete(key) && !wasHeld) this.#showFirst(line);
    return wasHeld;
  }

  /** Once the present event has been dealt with. */
  #showFirst(line: Map<Key, AgentEvent>): void {
    const [next] = line;
    if (next) queueMicrotask(() => line.get(next[0]) === next[1] && this.#ui.apply(next[1]));
  }
}

function first(line: Map<Key, AgentEvent>): Key | undefined {
  return line.keys().next().value;
}
