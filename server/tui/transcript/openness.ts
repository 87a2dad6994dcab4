import type { Conversation } from "./blocks.ts";
import { type Fold, Folds } from "./folds.ts";
import type { Shape } from "./layout.ts";

/** Which blocks are expanded and which folds are open, by the settings, the user's keys and clicks, and a search. */
export class Openness implements Shape {
  readonly folds: Folds = new Folds();
  showsThinking = false;
  /** The block that holds a search's match. It shows in full for as long as it does. */
  found: number | undefined;
  readonly #conversation: Conversation;
  #detailed = false;
  /** By block. These beat the rest. */
  #chosen = new Map<number, boolean>();

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  isExpanded(index: number): boolean {
    if (index === this.found) return true;
    const isThinking = this.#conversation.blocks[index]?.kind === "reasoning";
    return this.#chosen.get(index) ?? (this.#detailed || (isThinking && this.showsThinking));
  }

  foldAt(index: number): Fold | undefined {
    return this.folds.at(index);
  }

  isOpen(fold: Fold): boolean {
    return fold === this.folds.at(this.found ?? -1) || this.folds.isOpen(fold, this.#detailed);
  }

  expand(index: number, isExpanded: boolean): void {
    this.#chosen.set(index, isExpanded);
  }

  /** What the search has opened stays open. */
  keepFound(): void {
    if (this.found === undefined) return;
    const fold = this.folds.at(this.found);
    if (fold) this.folds.setOpen(fold, true);
    this.expand(this.found, true);
    this.found = undefined;
  }

  toggleDetails(): void {
    this.#detailed = !this.#detailed;
    this.forget();
  }

  /** Returns whether they are now folded. */
  toggleFolds(): boolean {
    const isOpen = this.folds.toggleAll(this.#detailed);
    this.#detailed = false;
    return !isOpen;
  }

  forget(): void {
    this.#chosen.clear();
    this.folds.reset();
    this.folds.update(this.#conversation.blocks);
  }

  /** Blocks were put before the first one, or taken from there. */
  shift(blocks: number): void {
    this.#chosen = new Map([...this.#chosen].map(([index, isExpanded]) => [index + blocks, isExpanded]));
    if (this.found !== undefined) this.found += blocks;
    this.folds.shift(blocks);
    this.folds.update(this.#conversation.blocks);
  }
}
