import { paced } from "../../base/paced.ts";
import { IcodeError } from "../../base/problem.ts";
import { type Entry, type EntryOf, startsTurn } from "../../sessions/entries.ts";
import { counted } from "../../tools/cap.ts";
import type { Journal } from "../journal.ts";
import type { Destination } from "./protocol.ts";

export interface PastTurn {
  number: number;
  prompt: EntryOf<"prompt">;
}

/** A record of changes, and the turn that made them. */
export interface Tracked {
  record: string;
  turn: number;
}

export interface Past {
  /** Those that can be discarded, oldest first. */
  turns: PastTurn[];
  tracked: Tracked[];
  /** Earlier turns were erased from the disk. */
  isErased: boolean;
}

/** A move of the conversation. */
export interface Route {
  /** The entry that it goes to. */
  parent: number | null;
  keep: number;
  /** What has to be undone on the way, oldest first. */
  tracked: Tracked[];
  /** The first turn that goes, or that comes back. */
  prompt: EntryOf<"prompt"> | undefined;
}

/** Walks back through the conversation, as far as the start of turn `keep` + 1. It yields after each entry. */
function* walkPast(journal: Journal, keep: number, past: Past): Generator<void> {
  let number = journal.history.facts.turns;
  for (const entry of journal.log.saved ? journal.log.backward() : []) {
    if (number <= keep) break;
    if (entry.type === "compaction") past.isErased ||= entry.erased;
    else if (entry.type === "tracked") past.tracked.push({ record: entry.record, turn: number });
    else if (startsTurn(entry)) {
      if (!past.isErased) past.turns.push({ number, prompt: entry });
      number--;
    }
    yield;
  }
  past.turns.reverse();
  past.tracked.reverse();
}

/** A long log is read between keys. The answer is true of the moment at which it was asked for. */
export async function readPast(journal: Journal, keep = 0): Promise<Past> {
  const past: Past = { turns: [], tracked: [], isErased: false };
  await paced(walkPast(journal, keep, past), () => {});
  return past;
}

/** For work that nothing else may come between. */
export function readPastAtOnce(journal: Journal): Past {
  const past: Past = { turns: [], tracked: [], isErased: false };
  Array.from(walkPast(journal, 0, past));
  return past;
}

export async function findRoute(journal: Journal, to: Destination): Promise<Route> {
  if (to === "redo") return routeForward(journal);
  const total = journal.history.facts.turns;
  const keep = "keep" in to ? to.keep : total - to.last;
  if (!total) throw new IcodeError("nothing_to_undo", "There is nothing to roll back: this session has no turns.");
  if (keep < 0 || keep >= total) {
    const message = `This session has ${counted(total, "turn")}. Use /rollback alone to choose where to go back to.`;
    throw new IcodeError("no_such_turn", message);
  }
  const { turns, tracked } = await readPast(journal, keep);
  const [first] = turns;
  if (first?.number === keep + 1) return { parent: first.prompt.parent, keep, tracked, prompt: first.prompt };
  const message = `Turn ${keep + 1} is no longer in the log. Use /rollback alone to see the turns that are.`;
  throw new IcodeError("history_erased", message);
}

function routeForward(journal: Journal): Route {
  const nothing = new IcodeError(
    "nothing_to_redo",
    "There is nothing to redo. A rollback can be undone until the conversation goes on.",
  );
  if (!journal.log.saved) throw nothing;
  return journal.log.read((reader) => {
    let rollback: Entry | undefined;
    for (rollback of reader.branch()) if (!/^(setup|redo|usage)$/.test(rollback.type)) break;
    if (rollback?.type !== "rollback") throw nothing;
    const { from, turns, discarded, record, parent } = rollback;
    let prompt: Route["prompt"];
    for (const entry of reader.branch(from)) {
      if (entry.id <= (parent ?? 0)) break;
      if (startsTurn(entry)) prompt = entry;
    }
    return { parent: from, keep: turns + discarded, tracked: record ? [{ record, turn: 0 }] : [], prompt };
  });
}
