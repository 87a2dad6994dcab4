import type { Entry } from "../../sessions/entries.ts";
import type { Writes } from "../../tools/toolbox.ts";
import type { Scope } from "../scope.ts";

/** What the session's tools, its sub-agents' included, have done to files. */
export class Changes {
  readonly scope: Scope;

  constructor(scope: Scope) {
    this.scope = scope;
  }

  /** Resolves with what to tell the model. A turn that is not new is being continued. */
  async beginTurn(_isNew: boolean, _signal: AbortSignal): Promise<string[]> {
    return [];
  }

  track<Result>(_writes: Writes, act: () => Promise<Result>, _signal: AbortSignal, _command = ""): Promise<Result> {
    return act();
  }

  async recover(_entries: readonly Entry[]): Promise<void> {}

  endTurn(): void {}

  async close(): Promise<void> {}
}
