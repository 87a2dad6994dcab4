import type { ServerMessage, Status } from "../../../shared/protocol.ts";

export type Cause = Extract<ServerMessage, { type: "alert" }>["cause"];

/** Decides when one terminal calls for a person. */
export class Lookout {
  readonly #isWatched: () => boolean;
  readonly #alert: (cause: Cause) => void;
  #state: Status["state"] = "idle";
  #questionUntold = false;

  constructor(isWatched: () => boolean, alert: (cause: Cause) => void) {
    this.#isWatched = isWatched;
    this.#alert = alert;
  }

  report({ state, last }: { state: Status["state"]; last?: string }): void {
    if (state === this.#state) return;
    const wasBusy = this.#state === "working" || this.#state === "needs_you";
    this.#state = state;
    this.#questionUntold = state === "needs_you";
    this.review();
    if (wasBusy && state === "failed") this.#tell("failed");
    if (wasBusy && state === "idle" && last === "done") this.#tell("done");
  }

  ended(failed: boolean): void {
    this.report({ state: "idle" });
    if (failed) this.#tell("failed");
  }

  /** A question that someone walks away from still needs them. So does one that was shown to a dead connection. */
  review(): void {
    if (this.#questionUntold && this.#tell("needs_you")) this.#questionUntold = false;
  }

  #tell(cause: Cause): boolean {
    if (this.#isWatched()) return false;
    this.#alert(cause);
    return true;
  }
}
