import type { Entry, NewEntry } from "../sessions/entries.ts";
import type { SessionLog } from "../sessions/log.ts";
import { History, interruptedResult } from "./history.ts";
import type { AgentEvent } from "./protocol.ts";

/** The one way in for a finished item: to the log first, then to the history and the front end. */
export class Journal {
  readonly history: History = new History();
  readonly log: SessionLog;
  readonly #emit: (event: AgentEvent) => void;

  constructor(log: SessionLog, entries: readonly Entry[], emit: (event: AgentEvent) => void) {
    this.log = log;
    this.#emit = emit;
    for (const entry of entries) this.history.add(entry);
  }

  /** For what is about to happen: throws unless it is saved. */
  commit(fields: NewEntry): void {
    this.#announce(this.log.commit(fields));
  }

  /** For what has happened: never throws. */
  record(fields: NewEntry): void {
    this.#announce(this.log.record(fields));
  }

  /** Ends the open turn, first giving a result to each call that has none. */
  endTurn(end: Omit<Extract<NewEntry, { type: "turn_end" }>, "type">): void {
    for (const { call, started } of this.history.unanswered) {
      this.record({ type: "tool_result", callId: call.id, result: interruptedResult(started), durationMs: 0 });
    }
    this.record({ type: "turn_end", ...end });
  }

  #announce(entry: Entry): void {
    this.history.add(entry);
    this.#emit({ type: "entry", entry });
  }
}
