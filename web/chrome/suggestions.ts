import type { SuggestionOutcome } from "../../shared/protocol.ts";
import type { Connection } from "../first/connection.ts";
import { say } from "../words/say.ts";
import { element, fill, span } from "./element.ts";

const SHOWN = 3;
const OUTCOMES: Record<SuggestionOutcome | "waiting", string> = {
  waiting: say("Waiting for the owner"),
  accepted: say("Accepted"),
  edited: say("Taken for editing"),
  dismissed: say("Dismissed"),
};

/** A suggester's last few suggestions, and what became of each. */
export class Suggestions {
  readonly list = element("ul", { className: "suggestions", ariaLive: "polite" });
  #sent: { id: number; text: string; outcome: keyof typeof OUTCOMES }[] = [];

  constructor(connection: Connection) {
    connection.listen((event) => {
      if (event.type !== "suggestion") return;
      for (const each of this.#sent) if (each.id === event.id) each.outcome = event.outcome;
      this.#show();
    });
  }

  add(id: number, text: string): void {
    this.#sent = [...this.#sent, { id, text: text.slice(0, 300), outcome: "waiting" as const }].slice(-SHOWN);
    this.#show();
  }

  #show(): void {
    const rows = this.#sent.map(({ text, outcome }) =>
      element("li", {}, span("name", text), span(outcome, OUTCOMES[outcome])),
    );
    fill(this.list, ...rows);
  }
}
