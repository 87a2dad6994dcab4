import type { Terminal } from "@xterm/xterm";
import { isApple } from "../dom.ts";
import { copy } from "./clipboard.ts";

/** Letters by position where the layout is not Latin, as the browser's own shortcuts are. */
function letter(event: KeyboardEvent): string {
  return (/^[a-z]$/i.test(event.key) ? event.key : event.code.replace(/^Key/, "")).toLowerCase();
}

/** What the page does with a key in xterm's place, or "browser" to leave it to the browser. */
function override(terminal: Terminal, event: KeyboardEvent): (() => void) | "browser" | undefined {
  if (event.isComposing || event.altKey || event.metaKey) return undefined;
  if (event.key === "Enter" && (event.shiftKey || event.ctrlKey)) {
    // xterm would send a plain Enter. This is the CSI u form, with the modifiers as a bit mask plus one.
    return (): void => terminal.input(`\x1b[13;${1 + (event.shiftKey ? 1 : 0) + (event.ctrlKey ? 4 : 0)}u`);
  }
  if (!event.ctrlKey) return undefined;
  if (letter(event) === "v" && !isApple) return "browser";
  // Plain Ctrl+C copies too while there is a selection, where it is the usual key for that.
  if (letter(event) === "c" && (event.shiftKey || (terminal.hasSelection() && !isApple))) {
    return (): void => {
      if (terminal.hasSelection()) void copy(terminal.getSelection());
      terminal.clearSelection();
    };
  }
  return undefined;
}

export function handleKeys(terminal: Terminal): void {
  // xterm asks about keydown, keypress and keyup alike. Refusing only the first would let the keypress type.
  terminal.attachCustomKeyEventHandler((event) => {
    const action = event.type === "keyup" ? undefined : override(terminal, event);
    if (typeof action === "function") {
      event.preventDefault();
      if (event.type === "keydown") action();
    }
    return action === undefined;
  });
}
