import type { SuggestionOutcome } from "../../shared/protocol.ts";
import type { Connection } from "../first/connection.ts";
import { element, fill, span } from "./element.ts";

const SHOWN = 3;
const OUTCOMES: Record<SuggestionOutcome | "waiting" | "unknown", string> = {
  waiting: "Waiting for the owner",
  accepted: "Accepted",
  edited: "Taken for editing",
  dismissed: "Dismissed",
  unknown: "Sent",
};

/** A suggester's last few suggestions, and what became of each. */
export class Suggestions {
  readonly list = element("ul", { className: "suggestions", ariaLive: "polite" });
  #sent: { id: number; text: string; outcome: keyof typeof OUTCOMES }[] = [];

  constructor(connection: Connection) {
    connection.listen((event) => {
      if (!["suggestion", "offline", "started"].includes(event.type)) return;
      for (const each of this.#sent) {
        if (event.type === "suggestion" && each.id === event.id) each.outcome = event.outcome;
        // An outcome is told only to the socket that made the suggestion, by the run that received it.
        else if (event.type !== "suggestion" && each.outcome === "waiting") each.outcome = "unknown";
      }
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
