import { isApple } from "../dom.ts";

const STILL_TYPING_MS = 10_000;

/**
 * Ctrl+W deletes a word in a terminal, but the browser keeps it for closing the tab. So ask first, only if Ctrl is
 * down in the midst of typing. Closing in any other way loses nothing, and is never questioned.
 */
export function guardAgainstCtrlW(terminal: HTMLElement): void {
  if (isApple) return;
  let typedAt = Number.NEGATIVE_INFINITY;
  const ask = (event: Event): void => event.preventDefault();
  const disarm = (): void => removeEventListener("beforeunload", ask);
  const onKey = (event: KeyboardEvent): void => {
    if (!event.ctrlKey) disarm();
    else if (event.timeStamp - typedAt < STILL_TYPING_MS) addEventListener("beforeunload", ask);
    if (!event.ctrlKey && event.key.length === 1) typedAt = event.timeStamp;
  };
  terminal.addEventListener("keydown", onKey, true);
  terminal.addEventListener("keyup", onKey, true);
  addEventListener("blur", disarm);
}
