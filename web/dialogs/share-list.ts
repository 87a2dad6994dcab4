import type { Share } from "../../shared/api.ts";
import { call } from "../chrome/api.ts";
import { ask, attempt } from "../chrome/dialog.ts";
import { button, element, fill, span } from "../chrome/element.ts";
import type { State } from "../chrome/state.ts";
import { ROLES, terminalName, until } from "../chrome/words.ts";
import { remember } from "../storage.ts";
import { say } from "../words/say.ts";

/** Resolves with the links that ended with the old token. */
async function rotateToken(): Promise<Share[]> {
  const { connection } = window.icode;
  // The server is about to cut this socket, which must not look like being signed out.
  connection.stop();
  try {
    const { token, revoked } = await call("POST api/rotate-token");
    connection.token = token;
    remember("token", token);
    return revoked;
  } finally {
    connection.open();
  }
}

function offerToRotate(run: () => Promise<void>): void {
  ask({
    title: say("Rotate your token too?"),
    detail: say(
      "The link is revoked. But a driver had your shell, and could have read your own token. Rotating it signs out your other devices and ends every other drive link. This browser stays signed in.",
    ),
    yes: say("Rotate token"),
    no: say("Keep it"),
    run,
  });
}

/** Every link that still works, for any terminal. */
export class ShareList {
  readonly root = element("section", { className: "shares" });
  readonly #state: State;
  readonly #problem: HTMLElement;
  readonly #revoked: (share: Share) => void;
  #shares: Share[];

  constructor(state: State, shares: Share[], problem: HTMLElement, revoked: (share: Share) => void) {
    this.#state = state;
    this.#shares = shares;
    this.#problem = problem;
    this.#revoked = revoked;
    this.#show();
  }

  add(share: Share): void {
    this.#shares.push(share);
    this.#show();
  }

  async #revoke(share: Share): Promise<void> {
    await call("DELETE api/shares/:id", { id: share.id });
    this.#drop([share]);
    if (share.role === "drive") offerToRotate(async () => this.#drop(await rotateToken()));
  }

  #drop(revoked: Share[]): void {
    this.#shares = this.#shares.filter((share) => !revoked.some(({ id }) => id === share.id));
    this.#show();
    for (const share of revoked) this.#revoked(share);
  }

  #row(share: Share): HTMLElement {
    const terminal = this.#state.terminals.find(({ id }) => id === share.terminal);
    const elsewhere = terminal && terminal !== this.#state.current && terminalName(terminal);
    const details = [until(share.expiresMs), elsewhere, share.id].filter(Boolean).join(" · ");
    const revoke = button("quiet", () => void attempt(revoke, this.#problem, () => this.#revoke(share)), say("Revoke"));
    return element("li", {}, span(`chip ${share.role}`, ROLES[share.role]), span("name muted", details), revoke);
  }

  #show(): void {
    const rows = this.#shares.toReversed().map((share) => this.#row(share));
    this.root.hidden = rows.length === 0;
    fill(this.root, element("h2", {}, say("Active links")), element("ul", {}, ...rows));
  }
}
