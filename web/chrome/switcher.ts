import { focusTyping } from "../terminal/focus.ts";
import { say } from "../words/say.ts";
import { box, button, element, labelled, span } from "./element.ts";
import { icon } from "./icons.ts";
import { choice, menuItem, showMenu, stepFocus } from "./menu.ts";
import type { State } from "./state.ts";
import { markOf, summary, Tab } from "./tab.ts";
import { goTo, openTerminal } from "./terminals.ts";
import { URGENT_FIRST } from "./words.ts";

function newItems(state: State): HTMLElement[] {
  return [
    menuItem("agent", say("New agent"), () => openTerminal(state, "agent")),
    menuItem("shell", say("New shell"), () => openTerminal(state, "shell")),
  ];
}

/** For when the tabs do not all fit: their number, in the colour of the most urgent, and a list of them. */
function listButton(state: State): HTMLElement {
  const open = (): void => {
    const rows = state.terminals.map((terminal) => {
      const mark = markOf(terminal, state);
      const row = choice(() => goTo(terminal.id), ...summary(terminal, mark));
      row.dataset.state = mark;
      row.ariaCurrent = terminal === state.current ? "page" : null;
      return row;
    });
    showMenu(control, ...rows, rows.length > 0 && element("hr"), ...newItems(state));
  };
  const count = span("count");
  const control = labelled(say("All terminals"), button("quiet list", open, count));
  state.watch(() => {
    const marks = state.terminals.flatMap((terminal) => (terminal === state.current ? [] : markOf(terminal, state)));
    count.dataset.state = URGENT_FIRST.find((cause) => marks.includes(cause)) ?? "idle";
    count.textContent = String(state.terminals.length);
  });
  return control;
}

/** The owner's strip of terminals, and the button that opens another. */
export function switcher(state: State): HTMLElement {
  const tabs = new Map<string, Tab>();
  const strip = box("tabs");
  const offer = (): void => void showMenu(add, ...newItems(state));
  const add = labelled(say("New terminal"), button("quiet add", offer, icon("plus")));
  const nav = element("nav", { ariaLabel: say("Terminals") }, strip, add, listButton(state));
  let revealed: Tab | undefined;
  const arrange = (): void => {
    nav.classList.toggle("crowded", strip.scrollWidth > strip.clientWidth);
    const current = state.current && tabs.get(state.current.id);
    if (current !== revealed) current?.root.scrollIntoView({ block: "nearest", inline: "nearest" });
    revealed = current;
  };
  new ResizeObserver(() => {
    revealed = undefined;
    arrange();
  }).observe(nav);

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
      tab.show(terminal, markOf(terminal, state), terminal === state.current);
    }
    arrange();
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
