import { IcodeError } from "../base/problem.ts";
import type { Entry, NewEntry } from "../sessions/entries.ts";
import type { SessionLog } from "../sessions/log.ts";
import { History, interruptedResult, type OpenCall } from "./history.ts";
import type { Emit } from "./protocol.ts";

/** The one way in for a finished item: to the log first, then to the history and the front end. */
export class Journal {
  readonly log: SessionLog;
  readonly #emit: Emit;
  readonly #listeners: ((entry: Entry) => void)[] = [];
  #history: History;
  #frozen = false;

  constructor(log: SessionLog, entries: readonly Entry[], emit: Emit) {
    this.log = log;
    this.#emit = emit;
    this.#history = new History(entries);
  }

  /** Another takes its place when the log branches. */
  get history(): History {
    return this.#history;
  }

  /** For what is about to happen: throws unless it is saved. */
  commit(fields: NewEntry): void {
    this.#announce(this.#writable.commit(fields));
  }

  /** The same, but it also erases from the disk every entry but `kept`. */
  commitOver(kept: readonly Entry[], fields: NewEntry): void {
    this.#announce(this.#writable.rewrite(kept, fields));
  }

  /**
   * Commits an entry as the child of an earlier one, on any branch, and rebuilds the history from there. Listeners hear
   * of it. The front end does not: the result is for an `opened` event.
   */
  branch(parent: number | null, fields: NewEntry): Entry[] {
    const before = this.log.tip ?? 0;
    const entries = this.#writable.branch(parent, fields);
    this.#history = new History(entries);
    for (const entry of entries) if (entry.id > before) this.#tell(entry);
    return entries;
  }

  /** For what has happened: never throws. */
  record(fields: NewEntry): void {
    if (!this.#frozen) this.#announce(this.log.record(fields));
  }

  /** Hears of each new entry. */
  listen(listener: (entry: Entry) => void): void {
    this.#listeners.push(listener);
  }

  /** Takes no more entries, so that the log stays as a crash at this moment would have left it. */
  freeze(): void {
    this.#frozen = true;
  }

  /** Gives those of the calls that have no result one which says that they were interrupted. */
  closeCalls(which: (call: OpenCall) => boolean): void {
    for (const open of this.history.unanswered.filter(which)) {
      this.record({ type: "tool_result", callId: open.call.id, result: interruptedResult(open), durationMs: 0 });
    }
  }

  /** Ends the open turn, first giving a result to each call that has none. */
  endTurn(end: Omit<Extract<NewEntry, { type: "turn_end" }>, "type">): void {
    this.closeCalls(() => true);
    this.record({ type: "turn_end", ...end });
  }

  get #writable(): SessionLog {
    if (this.#frozen) throw new IcodeError("suspended", "The session is closing.");
    return this.log;
  }

  #announce(entry: Entry): void {
    this.history.add(entry);
    this.#emit({ type: "entry", entry });
    this.#tell(entry);
  }

  #tell(entry: Entry): void {
    for (const listener of this.#listeners) listener(entry);
  }
}
