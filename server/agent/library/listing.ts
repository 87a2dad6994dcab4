import type { SessionStore } from "../../sessions/store.ts";
import type { Scope } from "../scope.ts";

/** How the open session appears among the others. */
export class Listing {
  readonly #scope: Scope;

  /** `onChange` tells the front end of a new title. */
  constructor(scope: Scope, _store: SessionStore, _onChange: () => void) {
    this.#scope = scope;
  }

  get title(): string {
    return this.#scope.journal.history.title;
  }

  async close(): Promise<void> {}
}
