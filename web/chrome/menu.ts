import { showModal } from "./dialog.ts";
import { button, type Child } from "./element.ts";
import { type IconName, icon } from "./icons.ts";

export function choice(run: () => void, ...face: Child[]): HTMLElement {
  const choose = (): void => {
    item.closest("dialog")?.close();
    run();
  };
  const item = button("item", choose, ...face);
  return item;
}

export function menuItem(picture: IconName, label: string, run: () => void): HTMLElement {
  return choice(run, icon(picture), label);
}

/** Moves the focus among `items` by `step`, round and round. */
export function stepFocus(items: HTMLElement[], step: number): void {
  const at = items.findIndex((item) => item.matches(":focus"));
  items.at(Math.max(-1, at + step) % items.length)?.focus();
}

/** Opens beneath `anchor`, and within the window. */
export function showMenu(anchor: HTMLElement, ...items: Child[]): HTMLDialogElement {
  const byKeyboard = anchor.matches(":focus-visible");
  const menu = showModal("menu", anchor.ariaLabel ?? "", ...items);
  const { left, bottom } = anchor.getBoundingClientRect();
  menu.style.top = `${bottom + 6}px`;
  menu.style.left = `${Math.max(6, Math.min(left, innerWidth - menu.offsetWidth - 6))}px`;
  if (!byKeyboard) menu.focus();
  menu.onkeydown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    stepFocus([...menu.querySelectorAll<HTMLElement>("button:enabled")], step);
  };
  return menu;
}
