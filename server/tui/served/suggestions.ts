import type { SuggestionOutcome } from "../../../shared/protocol.ts";
import type { Manner } from "../dialogs/dialog.ts";
import { pick } from "../dialogs/pick.ts";
import type { Ui } from "../ui.ts";
import { served } from "../words/served.ts";
import type { Desk } from "./desk.ts";

export type Suggested = Desk["suggestions"][number];

/** Guests' messages that wait for the owner. One is only ever a prompt, whatever it starts with. */
export class Suggestions {
  waiting: Suggested[] = [];
  readonly #ui: Ui;
  readonly #onSettled: (suggested: Suggested, outcome: SuggestionOutcome) => void;

  constructor(ui: Ui, onSettled: (suggested: Suggested, outcome: SuggestionOutcome) => void) {
    [this.#ui, this.#onSettled] = [ui, onSettled];
  }

  add(suggested: Suggested): void {
    const ui = this.#ui;
    const prompt = { text: suggested.text, from: suggested.from.name };
    const settle = (outcome: SuggestionOutcome, act?: () => void) => (): void => {
      this.waiting = this.waiting.filter((other) => other !== suggested);
      act?.();
      this.#onSettled(suggested, outcome);
    };
    const items = [
      {
        label: served.accept,
        detail: served.acceptDetail,
        run: settle("accepted", () => ui.send({ type: "prompt", ...prompt })),
      },
      { label: served.edit, detail: served.editDetail, run: settle("edited", () => ui.composer.takeBack(prompt)) },
      { label: served.dismiss, run: settle("dismissed") },
    ];
    this.waiting = [...this.waiting, suggested];
    // What cannot be seen must not be sent on the owner's word.
    prompt.text = prompt.text.replace(/[\u{e0000}-\u{e0fff}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
    const manner: Manner = {
      as: "offer",
      lasting: true,
      // It stays through a change of session, but is not for that session's guests to read.
      get private(): boolean {
        return suggested.sessionId !== ui.progress.session?.id;
      },
    };
    pick(ui, { title: served.suggests(prompt.from), body: prompt.text, items }, manner);
  }
}
