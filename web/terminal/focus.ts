import { byId, isTouch } from "../dom.ts";

/** Gives the keyboard to where this person types. On a phone that would cover half the screen, so it waits for a tap. */
export function focusTyping(): void {
  if (isTouch() || document.querySelector("dialog[open]")) return;
  if (document.documentElement.dataset.role === "suggest") byId("dock").querySelector("textarea")?.focus();
  else window.icode.terminal?.focus();
}
