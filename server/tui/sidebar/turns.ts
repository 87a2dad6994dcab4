import type { AgentEvent } from "../../agent/protocol.ts";
import type { Entry, EntryOf } from "../../sessions/entries.ts";
import type { Ui } from "../ui.ts";

// More than the widest sidebar shows.
const KEPT_CHARS = 200;

export interface Turn {
  /** Of its prompt's entry. */
  id: number;
  text: string;
}

/** The session's turns. Those before the entries that it opened with are fetched only once they are looked at. */
export class Turns {
  readonly #ui: Ui;
  #known: Turn[] = [];
  /** How many come before those, and the entry that they end with. */
  #earlier: { count: number; tip: number | null; asked?: boolean } = { count: 0, tip: null };
  /** As of the latest compaction: how many turns there were, and which of them it left whole. */
  #compacted = { turns: 0, kept: new Set<number>() };

  constructor(ui: Ui) {
    this.#ui = ui;
  }

  get length(): number {
    return this.#earlier.count + this.#known.length;
  }

  /** Unset while it is being fetched, or if it was erased. */
  at(index: number): Turn | undefined {
    const earlier = this.#earlier;
    if (index < earlier.count && earlier.tip !== null && !earlier.asked) {
      earlier.asked = true;
      this.#ui.send({ type: "load_earlier", tip: earlier.tip });
    }
    return this.#known[index - earlier.count];
  }

  isCompacted(index: number): boolean {
    return index < this.#compacted.turns && !this.#compacted.kept.has(index + 1);
  }

  react(event: AgentEvent): void {
    if (event.type === "opened") {
      const [first] = event.entries;
      this.#known = [];
      this.#earlier = { count: first?.type === "compaction" ? first.facts.turns : 0, tip: first?.parent ?? null };
      this.#compacted = { turns: 0, kept: new Set() };
      for (const entry of event.entries) this.#record(entry);
    } else if (event.type === "entry") {
      this.#record(event.entry);
      if (event.entry.type !== "compaction" || !event.entry.erased) return;
      // What is gone from the disk leaves the screen too.
      this.#earlier = { count: event.entry.facts.turns, tip: event.entry.parent };
      this.#known = [];
    } else if (event.type === "earlier" && event.tip === this.#earlier.tip) {
      const turns = this.#turnsIn(event.entries);
      this.#known.unshift(...turns);
      this.#earlier = { count: Math.max(0, this.#earlier.count - turns.length), tip: event.entries[0]?.parent ?? null };
    }
  }

  /** Masked before they are cut, since half a key would no longer be known for one. */
  #turnsIn(entries: readonly Entry[]): Turn[] {
    return entries.flatMap((entry) => {
      if (entry.type !== "prompt" || entry.midTurn) return [];
      const text = this.#ui.secrets.mask(entry.text).trimStart().slice(0, KEPT_CHARS);
      return [{ id: entry.id, text: text.replace(/\s+/g, " ") }];
    });
  }

  #record(entry: Entry): void {
    if (entry.type === "compaction") this.#compact(entry);
    else this.#known.push(...this.#turnsIn([entry]));
  }

  #compact({ facts, items }: EntryOf<"compaction">): void {
    const kept = new Set(items.flatMap(({ kind, turn }) => (kind === "prompt" ? [turn] : [])));
    this.#compacted = { turns: facts.turns, kept };
  }
}
