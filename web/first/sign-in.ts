import { showNotice } from "../chrome/notice.ts";
import { byId } from "../dom.ts";
import type { Connection } from "./connection.ts";
import { recall, remember } from "./storage.ts";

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

export function showStopped(reason: string): void {
  byId("stopped-reason").textContent = reason;
  byId("stopped").hidden = false;
  byId("reload").onclick = (): void => location.reload();
  byId("reload").focus();
}

/** Connects with the link's token, or the saved one, or one that it asks for. Only an accepted token is saved. */
export function signIn(connection: Connection): void {
  const field = byId<HTMLInputElement>("token");
  let saved = recall("token");
  let trying: { token: string; from: "link" | "form" | "saved" } | undefined;

  function attempt(token: string, from: "link" | "form" | "saved"): void {
    trying = { token, from };
    byId("sign-in-error").textContent = "";
    connection.open(token);
  }

  function ask(error: string): void {
    byId("sign-in-error").textContent = error;
    byId("sign-in").hidden = false;
    byId("frame").inert = true;
    field.focus();
    field.select();
  }

  function wrongToken(): void {
    if (trying?.from === "link" && saved && saved !== trying.token) {
      showNotice("That link’s token was not accepted, so the saved one is being used.");
      attempt(saved, "saved");
    } else if (trying?.from === "saved") ask("The saved token no longer works.");
    else ask("That token was not accepted. Check that all of it was copied.");
  }

  connection.listen((event) => {
    if (event.type === "accepted") {
      saved = event.token;
      trying = { token: saved, from: "saved" };
      remember("token", saved);
      field.value = "";
      byId("sign-in").hidden = byId("stopped").hidden = true;
      byId("frame").inert = false;
    } else if (event.type === "offline") {
      byId("sign-in-error").textContent = event.refusal?.message ?? "The server is not answering. Still trying…";
    } else if (event.type === "rejected") {
      if (event.refusal.reason === "bad_token") wrongToken();
      else showStopped(event.refusal.message);
    }
  });

  byId("sign-in-form").addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(tokenInLink(field.value) ?? field.value.trim(), "form");
  });
  addEventListener("hashchange", () => {
    const token = takeTokenFromAddress();
    if (token) attempt(token, "link");
  });

  const linked = takeTokenFromAddress();
  if (linked) attempt(linked, "link");
  else if (saved) attempt(saved, "saved");
  else ask("");
}
