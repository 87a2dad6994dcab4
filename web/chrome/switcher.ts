import type { TerminalInfo } from "../../shared/protocol.ts";
import { hrefOf } from "../address.ts";
import { focusTyping } from "../terminal/focus.ts";
import { box, button, element, fill, labelled, span } from "./element.ts";
import { icon } from "./icons.ts";
import { menuItem, showMenu, stepFocus } from "./menu.ts";
import type { State } from "./state.ts";
import { closeTerminal, goTo, openTerminal, renameTerminal } from "./terminals.ts";
import { folderName, STATES, terminalName } from "./words.ts";

/** One terminal's place in the strip. It is updated in place, so that focus and a press under way survive. */
class Tab {
  readonly link = element("a");
  readonly root: HTMLElement;
  #terminal: TerminalInfo;
  #shown = "";

  constructor(state: State, terminal: TerminalInfo) {
    this.#terminal = terminal;
    const close = (): void => closeTerminal(state, this.#terminal);
    const rename = (): void => renameTerminal(state, this.#terminal);
    const cross = labelled("Close terminal", button("quiet", close, icon("close")));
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
      const action = { F2: rename, Delete: close, Backspace: close }[event.key];
      if (!action || event.repeat) return;
      event.preventDefault();
      action();
    };
  }

  show(terminal: TerminalInfo, current: boolean, done: boolean): void {
    this.#terminal = terminal;
    const { state, running, kind, cwd } = terminal;
    const mark = state === "failed" ? state : !running ? "exited" : done ? "done" : state;
    const name = terminalName(terminal);
    const shown = JSON.stringify([mark, name, cwd, current]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.root.dataset.state = mark;
    this.link.ariaCurrent = current ? "page" : null;
    this.link.ariaLabel = `${name}, ${folderName(cwd)}, ${STATES[mark]}`;
    this.link.title = `${name}\n${cwd}\n${STATES[mark]}`;
    const details = span("details", span("folder", folderName(cwd)), mark !== "idle" && span("state", STATES[mark]));
    const sign = kind === "shell" && mark === "idle" ? icon("shell") : span("dot");
    fill(this.link, sign, span("words", span("name", name), details));
    if (current) this.root.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

/** The owner's strip of terminals, and the button that opens another. */
export function switcher(state: State): HTMLElement {
  const tabs = new Map<string, Tab>();
  const strip = box("tabs");
  const offer = (): void =>
    void showMenu(
      add,
      menuItem("agent", "New agent", () => openTerminal(state, "agent")),
      menuItem("shell", "New shell", () => openTerminal(state, "shell")),
    );
  const add = labelled("New terminal", button("quiet", offer, icon("plus")));
  const nav = element("nav", { ariaLabel: "Terminals" }, strip, add);

  state.watch(() => {
    nav.hidden = !state.isOwner;
    for (const [id, tab] of tabs) {
      if (state.terminals.some((terminal) => terminal.id === id)) continue;
      const focused = tab.root.contains(document.activeElement);
      tab.root.remove();
      tabs.delete(id);
      if (focused) focusTyping();
    }
    for (const terminal of state.terminals) {
      const tab = tabs.get(terminal.id) ?? new Tab(state, terminal);
      tabs.set(terminal.id, tab);
      if (!tab.root.parentNode) strip.append(tab.root);
      tab.show(terminal, terminal === state.current, state.alerts.get(terminal.id)?.cause === "done");
    }
  });
  strip.addEventListener("wheel", ({ deltaY }) => strip.scrollBy(deltaY, 0), { passive: true });
  return nav;
}

/** Ctrl and the key left of 1 go to the bar and back. There the arrows move, and Escape leaves. */
export function reachByKeyboard(bar: HTMLElement): void {
  const stops = (): HTMLElement[] =>
    [...bar.querySelectorAll<HTMLElement>("a, button")].filter((stop) => stop.tabIndex === 0 && stop.offsetParent);
  const toggle = (event: KeyboardEvent): void => {
    if (!event.ctrlKey || event.altKey || event.code !== "Backquote") return;
    event.preventDefault();
    event.stopPropagation();
    if (bar.contains(document.activeElement)) focusTyping();
    else (stops().find((stop) => stop.ariaCurrent) ?? stops()[0])?.focus();
  };
  addEventListener("keydown", toggle, true);
  bar.onkeydown = (event: KeyboardEvent): void => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step && !event.altKey) stepFocus(stops(), step);
    else if (event.key === "Escape") focusTyping();
  };
}
