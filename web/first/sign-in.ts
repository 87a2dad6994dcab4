import type { Refusal, Role } from "../../shared/protocol.ts";
import { addressOf, hrefOf } from "../address.ts";
import { byId } from "../dom.ts";
import { showNotice } from "../notice.ts";
import { recall, remember } from "../storage.ts";
import { type Phrase, say } from "../words/say.ts";
import type { Connection } from "./connection.ts";

/** What ends a guest's visit for good. */
const ENDINGS: Partial<Record<Refusal["reason"], Phrase>> = {
  revoked: "This link was revoked",
  expired: "This link has expired",
  bad_token: "This link does not work",
  no_terminal: "This terminal was closed",
};

function tokenInLink(link: string): string | undefined {
  const token = /[#&]token=([^&\s]+)/.exec(link)?.[1];
  // A plus sign in a token is not a space.
  return token && (new URLSearchParams(`t=${token.replaceAll("+", "%2B")}`).get("t") ?? undefined);
}

/** Takes the token out of the address, so that it stays out of bookmarks and shared screens. */
function takeTokenFromAddress(): string | undefined {
  const token = tokenInLink(location.hash);
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return token;
}

/** Each guest link has a place of its own, so that none can sign the owner out. */
function placeOfToken(): "token" | `link.${string}` {
  const { share } = addressOf();
  return share ? `link.${share}` : "token";
}

/** With an `ending`, there is nothing to try again. */
export function showStopped(reason: string, ending?: Phrase): void {
  byId("stopped-title").textContent = say(ending ?? "Cannot connect");
  byId("stopped-reason").textContent = reason;
  byId("stopped").hidden = false;
  byId("page").inert = true;
  byId("reload").hidden = Boolean(ending);
  byId("reload").onclick = (): void => location.reload();
  byId("reload").focus();
}

/** Connects with the link's token, or the saved one, or one that it asks for. Only an accepted token is saved. */
export function signIn(connection: Connection): void {
  const field = byId<HTMLInputElement>("token");
  let source: "link" | "form" | "saved" = "saved";

  function attempt(token: string, from: typeof source): void {
    source = from;
    byId("sign-in-error").textContent = "";
    connection.open(token);
  }

  function ask(error: string): void {
    byId("sign-in-error").textContent = error;
    byId("sign-in").hidden = false;
    byId("page").inert = true;
    field.focus();
    field.select();
  }

  function letIn(): void {
    source = "saved";
    field.value = "";
    byId("sign-in").hidden = byId("stopped").hidden = true;
    byId("page").inert = false;
  }

  /** From now on the address names the terminal, so that this tab comes back to it and no other. */
  function settleAddress(terminal: string, role: Role): void {
    const share = role === "owner" ? undefined : (addressOf().share ?? terminal);
    history.replaceState(null, "", hrefOf({ terminal, share }));
  }

  function rejected({ reason, message }: Refusal): void {
    const saved = recall(placeOfToken());
    if (!ENDINGS[reason]) showStopped(message);
    else if (reason === "no_terminal" && !addressOf().share) {
      // The token is good, but may be a guest's, which must not replace the owner's.
      if (!saved) remember("token", connection.token);
      letIn();
    } else if (source !== "form" && saved && saved !== connection.token) {
      if (source === "link") showNotice(say("That link’s token was not accepted, so the saved one is being used."));
      attempt(saved, "saved");
    } else if (addressOf().share) showStopped(say("Ask whoever sent it for a new link."), ENDINGS[reason]);
    else if (source === "saved") ask(say("The saved token no longer works."));
    else ask(reason === "bad_token" ? say("That token was not accepted. Check that all of it was copied.") : message);
  }

  connection.listen((event) => {
    if (event.type === "welcome") {
      settleAddress(event.terminal, event.you.role);
      remember(placeOfToken(), connection.token);
      letIn();
    } else if (event.type === "offline") {
      byId("sign-in-error").textContent = event.refusal?.message ?? say("The server is not answering. Still trying…");
    } else if (event.type === "rejected") rejected(event.refusal);
  });

  byId("sign-in-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = field.value.trim();
    const token = tokenInLink(text);
    if (token && URL.canParse(text)) history.replaceState(null, "", hrefOf(addressOf(text)));
    attempt(token ?? text, "form");
  });
  addEventListener("hashchange", () => {
    const token = takeTokenFromAddress();
    if (token) attempt(token, "link");
  });
  // Another tab has signed in, or rotated the token.
  addEventListener("storage", () => {
    const saved = recall(placeOfToken());
    if (saved && saved !== connection.token && !byId("sign-in").hidden) attempt(saved, "saved");
  });

  const linked = takeTokenFromAddress();
  const saved = recall(placeOfToken());
  if (linked) attempt(linked, "link");
  else if (saved) attempt(saved, "saved");
  else if (addressOf().share)
    showStopped(say("Open the whole link, which ends in #token=…"), "This link is incomplete");
  else ask("");
}
