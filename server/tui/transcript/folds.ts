import type { Block, Marker } from "./blocks.ts";

type Blocks = readonly (Block | Marker)[];

/** Blocks under one header, from `start` up to but not including `end`. Folds never nest. */
export interface Fold {
  start: number;
  end: number;
  kind: "turn" | "group";
}

/** A single call says more on its own card than a header could. */
const LEAST_GROUP_CALLS = 2;
/** What is said at greater length between calls may be the answer itself, and stays in view. */
const LONGEST_REMARK = 500;

const isCall = (block: Blocks[number] | undefined): boolean => block?.kind === "tool" && !block.own;
const isWork = (block: Blocks[number] | undefined): boolean => isCall(block) || block?.kind === "reasoning";
const isRemark = (block: Blocks[number] | undefined): boolean =>
  block?.kind === "text" && block.text.length <= LONGEST_REMARK;
const endsTurn = (block: Blocks[number] | undefined): boolean =>
  block?.kind === "end" || (block?.kind === "notice" && block.level === "error");

/** Which blocks fold together, and which of the folds are open. */
export class Folds {
  /** Unset: nothing folds. */
  #settings: { foldsTurns: boolean; groupsOpen: boolean } | undefined;
  /** Set by `/fold`. It beats the settings. */
  #allOpen: boolean | undefined;
  /** By a fold's start. These beat everything. */
  #chosen = new Map<number, boolean>();
  #byBlock: (Fold | undefined)[] = [];
  /** The folds before this block are final. */
  #settled = 0;
  /** So are the groups before this one, in a turn that has not ended, until it does. */
  #grouped = 0;

  configure(foldsTurns: boolean, groupsOpen: boolean): void {
    if (foldsTurns === this.#settings?.foldsTurns && groupsOpen === this.#settings.groupsOpen) return;
    this.#settings = { foldsTurns, groupsOpen };
    this.#allOpen = undefined;
    this.reset();
  }

  at(index: number): Fold | undefined {
    return this.#byBlock[index];
  }

  isOpen({ start, kind }: Fold, detailed: boolean): boolean {
    const asSet = kind === "group" && this.#settings?.groupsOpen === true;
    return this.#chosen.get(start) ?? (detailed || (this.#allOpen ?? asSet));
  }

  setOpen({ start }: Fold, isOpen: boolean): void {
    this.#chosen.set(start, isOpen);
  }

  /** Returns whether all are now open. */
  toggleAll(detailed: boolean): boolean {
    const { foldsTurns, groupsOpen } = this.#settings ?? {};
    this.#allOpen = !detailed && !(this.#allOpen ?? (groupsOpen && !foldsTurns));
    this.#chosen.clear();
    return this.#allOpen;
  }

  reset(): void {
    this.#chosen.clear();
    this.shift(0);
  }

  /** Blocks were put before the first one, or taken from there. */
  shift(blocks: number): void {
    this.#chosen = new Map([...this.#chosen].map(([start, isOpen]) => [start + blocks, isOpen]));
    [this.#byBlock, this.#settled, this.#grouped] = [[], 0, 0];
  }

  /** Looks at the turns that had not ended. A new fold that holds one of the blocks `beingRead` stays open. */
  update(blocks: Blocks, beingRead?: { first: number; last: number }): void {
    if (!this.#settings) return;
    const goesOn = !blocks.slice(this.#grouped).some(endsTurn);
    const from = goesOn ? this.#grouped : this.#settled;
    const before = this.#byBlock.splice(from);
    for (let start = from, end = from; start < blocks.length; start = ++end) {
      while (end < blocks.length && !endsTurn(blocks[end])) end++;
      const last = blocks[end];
      const isDone = last?.kind === "end" && last.outcome === "done";
      for (const fold of foldsIn(blocks, start, end, isDone && this.#settings.foldsTurns ? "turn" : "group")) {
        const isNew = before[fold.start - from]?.end !== fold.end || before[fold.start - from]?.kind !== fold.kind;
        if (isNew && beingRead && fold.start <= beingRead.last && fold.end > beingRead.first) this.setOpen(fold, true);
        for (let index = fold.start; index < fold.end; index++) this.#byBlock[index] = fold;
        this.#grouped = fold.end;
      }
      if (last) [this.#settled, this.#grouped] = [end + 1, end + 1];
    }
  }
}

/** A turn's fold takes in what was said between calls. A group forms only once something has followed it. */
function* foldsIn(blocks: Blocks, from: number, to: number, kind: Fold["kind"]): Generator<Fold> {
  const belongs = (index: number): boolean => isWork(blocks[index]) || (kind === "turn" && isRemark(blocks[index]));
  for (let start = from, next = from; start < to; start = ++next) {
    let [end, calls] = [start, 0];
    for (; next < to && belongs(next); next++) {
      if (isWork(blocks[next])) end = next + 1;
      if (isCall(blocks[next])) calls++;
    }
    const follower = blocks[next];
    const isOver =
      follower !== undefined && !(follower.kind === "text" && follower.streaming) && !isLive(blocks, start, end);
    if (isOver && calls >= (kind === "turn" ? 1 : LEAST_GROUP_CALLS)) yield { start, end, kind };
  }
}

function isLive(blocks: Blocks, start: number, end: number): boolean {
  return blocks
    .slice(start, end)
    .some((block) => block.kind === "tool" && /^(pending|waiting|running)$/.test(block.state));
}
