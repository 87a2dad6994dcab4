/** What the owner can do with terminals. */

import type { TerminalInfo } from "../../shared/protocol.ts";
import { addressOf, hrefOf } from "../address.ts";
import { focusTyping } from "../terminal/focus.ts";
import { say } from "../words/say.ts";
import { call, reportFailure } from "./api.ts";
import { ask, closeDialogs } from "./dialog.ts";
import type { State } from "./state.ts";
import { terminalName } from "./words.ts";

const NAME_LENGTH = 80;

export function goTo(terminal: string, how: "pushState" | "replaceState" = "pushState"): void {
  if (terminal !== addressOf().terminal) {
    history[how](null, "", hrefOf({ terminal }));
    window.icode.connection.open();
  }
  focusTyping();
}

export function followHistory(state: State): void {
  addEventListener("popstate", () => {
    // A link with a token signs in by itself.
    if (location.hash) return;
    closeDialogs();
    if (state.isOwner && !addressOf().share) window.icode.connection.open();
    // This address needs another token.
    else location.reload();
  });
}

export function openTerminal(state: State, kind: TerminalInfo["kind"]): void {
  call("POST api/terminals", { body: { kind, like: state.current?.id } }).then(({ id }) => goTo(id), reportFailure);
}

export function renameTerminal(state: State, terminal: TerminalInfo): void {
  ask({
    title: say("Rename terminal"),
    detail: say("Leave it empty to follow the session’s title."),
    field: { label: say("Name"), value: terminal.name ?? "", maxLength: NAME_LENGTH },
    yes: say("Rename"),
    async run(name: string): Promise<void> {
      await call("PATCH api/terminals/:id", { id: terminal.id, body: { name } });
      if (state.gone) await state.fetchTerminals();
    },
  });
}

/** Why closing would lose something, if it would. The server cannot tell whether a shell is busy. */
function loss({ kind, state, running }: TerminalInfo): string | undefined {
  if (!running) return undefined;
  if (kind === "shell") return say("Whatever is running in this shell will be stopped.");
  if (state === "working") return say("The agent is still working. Closing stops it. The session stays saved.");
  if (state === "needs_you")
    return say("The agent is waiting for an answer. Closing stops it. The session stays saved.");
  return undefined;
}

export function closeTerminal(state: State, terminal: TerminalInfo): void {
  const { id } = terminal;
  // Stopping the program can take seconds, which nobody need wait for.
  const run = (): void => {
    const at = state.terminals.findIndex((other) => other.id === id);
    const neighbour = state.terminals[at + 1] ?? state.terminals[at - 1];
    if (neighbour && id === addressOf().terminal) goTo(neighbour.id, "replaceState");
    call("DELETE api/terminals/:id", { id })
      .then(() => (state.gone ? state.fetchTerminals() : undefined))
      .catch(reportFailure);
  };
  const detail = loss(terminal);
  if (detail)
    ask({ title: say("Close “{0}”?", terminalName(terminal)), detail, yes: say("Close terminal"), grave: true, run });
  else run();
}
