import { limits } from "../../shared/limits.ts";
import {
  type Exit,
  mayType,
  type Person,
  type Role,
  type ServerMessage,
  type Size,
  type SuggestionOutcome,
} from "../../shared/protocol.ts";
import { usableSize } from "../serve/viewer-messages.ts";

const DOING: Record<Role, string> = { owner: "Attached", drive: "Driving", suggest: "Suggesting", view: "Watching" };
const OUTCOMES: Record<SuggestionOutcome, string> = {
  accepted: "Your suggestion was accepted.",
  edited: "Your suggestion was taken for editing.",
  dismissed: "Your suggestion was dismissed.",
};

/** What the server has said about the terminal, apart from its screen. */
export class State {
  you: Person = { id: "", name: "", role: "view" };
  isAgent = true;
  online = false;
  hidden = false;
  title = "";
  exit: Exit | undefined;
  /** Shown until the next key. */
  notice = "";
  #others = "";

  get mayType(): boolean {
    return mayType(this.you.role);
  }

  apply(message: ServerMessage): void {
    switch (message.type) {
      case "welcome":
        Object.assign(this, {
          you: { ...message.you },
          isAgent: message.kind === "agent",
          online: true,
          exit: undefined,
        });
        break;
      case "screen":
      case "hidden":
        this.hidden = message.type === "hidden";
        break;
      case "presence":
        this.#others = message.people
          .slice(0, limits.viewersPerTerminal)
          .filter(({ id }) => id !== this.you.id)
          .map(({ id, name }) => (message.typing.includes(id) ? `${name} (typing)` : name))
          .join(", ");
        break;
      case "status":
        this.title = `${message.title}`;
        break;
      case "exited":
      case "started":
        this.exit = message.type === "exited" ? message : undefined;
        break;
      case "notice":
        this.notice = `${message.message}`;
        break;
      case "receipt":
        this.notice = `${message.problem ?? "Sent. The owner will decide."}`;
        break;
      case "suggestion":
        this.notice = `${OUTCOMES[message.outcome]}`;
        break;
    }
  }

  /** The one line that matters most now. */
  summary(grid: Size | undefined, window: Size): string {
    if (!this.online) return "Offline, and trying again. Keys are not sent.";
    if (this.notice) return this.notice;
    if (this.exit)
      return `${this.mayType ? "Enter starts it again. " : ""}${this.exit.problem ?? "The program has ended."}`;
    const cut = grid && (grid.cols > window.cols || grid.rows > window.rows);
    const fit = `the screen is ${grid?.cols}x${grid?.rows}: ${this.mayType ? "type to fit it here" : "arrows pan"}`;
    return [DOING[this.you.role], cut && fit, this.#others && `with ${this.#others}`].filter(Boolean).join(" · ");
  }
}

/** A grid that a server asks for is held to the limits too. */
export function gridSize(size: Size): Size {
  const usable = usableSize(size);
  if (usable && usable.cols + usable.rows > 0) return usable;
  throw new RangeError("The screen has no size.");
}
