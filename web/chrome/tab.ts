import type { TerminalInfo } from "../../shared/protocol.ts";
import { hrefOf } from "../address.ts";
import { say } from "../words/say.ts";
import { box, button, type Child, element, fill, labelled, span } from "./element.ts";
import { icon } from "./icons.ts";
import type { State } from "./state.ts";
import { closeTerminal, goTo, renameTerminal } from "./terminals.ts";
import { folderName, STATES, terminalName } from "./words.ts";

export type Mark = keyof typeof STATES;

export function markOf({ id, state, running }: TerminalInfo, { alerts }: State): Mark {
  if (state === "failed") return state;
  if (!running) return "exited";
  return alerts.get(id)?.cause === "done" ? "done" : state;
}

/** A terminal's sign, name, directory and state. */
export function summary(terminal: TerminalInfo, mark: Mark): Child[] {
  const sign = terminal.kind === "shell" && mark === "idle" ? icon("shell") : span("dot");
  const state = mark !== "idle" && span("state", STATES[mark]);
  const details = span("details", span("folder", folderName(terminal.cwd)), state);
  return [sign, span("words", span("name", terminalName(terminal)), details)];
}

/** One terminal's place in the strip. It is updated in place, so that focus and a press under way survive. */
export class Tab {
  readonly link = element("a");
  readonly root: HTMLElement;
  #terminal: TerminalInfo;
  #shown = "";

  constructor(state: State, terminal: TerminalInfo) {
    this.#terminal = terminal;
    const close = (): void => closeTerminal(state, this.#terminal);
    const rename = (): void => renameTerminal(state, this.#terminal);
    const cross = labelled(say("Close terminal"), button("quiet", close, icon("close")));
    cross.tabIndex = -1;
    this.root = box("tab", this.link, cross);
    this.link.href = hrefOf({ terminal: terminal.id });
    this.link.ondblclick = rename;
    this.link.onclick = (event: MouseEvent): void => {
      // These open another tab or window.
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      goTo(terminal.id);
    };
    this.link.onkeydown = (event: KeyboardEvent): void => {
      const action = { F2: rename, Delete: close }[event.key];
      if (!action || event.repeat) return;
      event.preventDefault();
      action();
    };
  }

  show(terminal: TerminalInfo, mark: Mark, current: boolean): void {
    this.#terminal = terminal;
    const name = terminalName(terminal);
    const shown = JSON.stringify([mark, name, terminal.cwd, current]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.root.dataset.state = mark;
    this.link.ariaCurrent = current ? "page" : null;
    this.link.ariaLabel = `${name}, ${folderName(terminal.cwd)}, ${STATES[mark]}`;
    this.link.title = `${name}\n${terminal.cwd}\n${STATES[mark]}`;
    fill(this.link, ...summary(terminal, mark));
  }
}
