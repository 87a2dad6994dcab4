import type { ServerMessage } from "../../shared/protocol.ts";
import type { Up } from "./messages.ts";

export type Cause = Extract<ServerMessage, { type: "alert" }>["cause"];
type Report = Pick<Extract<Up, { type: "status" }>, "state" | "last" | "asking">;

/** What each occasion for an alert is, by its name under `notifications.events`. */
export const CAUSES = {
  approval_required: "needs_you",
  ask_user: "needs_you",
  turn_complete: "done",
  turn_error: "failed",
} as const satisfies Record<string, Cause>;

export type Occasion = keyof typeof CAUSES;

/** Decides when one terminal calls for a person. The server has one for each, and a TUI that is not served has its own. */
export class Lookout {
  readonly #isWatched: () => boolean;
  readonly #alert: (occasion: Occasion) => void;
  #state: Report["state"] = "idle";
  #asking: Report["asking"];
  #untold: Occasion | undefined;

  constructor(isWatched: () => boolean, alert: (occasion: Occasion) => void) {
    this.#isWatched = isWatched;
    this.#alert = alert;
  }

  report({ state, last, asking }: Report): void {
    if (state === this.#state && asking === this.#asking) return;
    const wasBusy = this.#state === "working" || this.#state === "needs_you";
    [this.#state, this.#asking] = [state, asking];
    this.#untold = state !== "needs_you" ? undefined : asking === "question" ? "ask_user" : "approval_required";
    this.review();
    if (wasBusy && state === "failed") this.#tell("turn_error");
    if (wasBusy && state === "idle" && last === "done") this.#tell("turn_complete");
  }

  ended(failed: boolean): void {
    this.report({ state: "idle" });
    if (failed) this.#tell("turn_error");
  }

  /** A question that someone walks away from still needs them. So does one that was shown to a dead connection. */
  review(): void {
    if (this.#untold && this.#tell(this.#untold)) this.#untold = undefined;
  }

  #tell(occasion: Occasion): boolean {
    if (this.#isWatched()) return false;
    this.#alert(occasion);
    return true;
  }
}
