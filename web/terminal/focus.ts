import { byId, isTouch } from "../dom.ts";

/** Gives the keyboard to where this person types. On a phone that would cover half the screen, so it waits for a tap. */
export function focusTyping(): void {
  if (isTouch() || document.querySelector("dialog[open]")) return;
  const suggestionBox = byId("dock").querySelector("textarea");
  if (suggestionBox?.offsetParent) suggestionBox.focus();
  else window.icode.terminal?.focus();
}
