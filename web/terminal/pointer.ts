import type { Terminal } from "@xterm/xterm";
import { isApple } from "../dom.ts";

export function handlePointer(terminal: Terminal, stage: HTMLElement, onlyWatching: () => boolean): void {
  const intercept = <K extends "mousedown" | "mousemove" | "wheel">(
    name: K,
    listener: (event: HTMLElementEventMap[K]) => void,
  ): void => stage.addEventListener(name, listener, true);

  intercept("mousedown", (event) => {
    // A click in the margin around the grid must not take the keyboard away.
    if (event.target === stage) {
      event.preventDefault();
      terminal.focus();
    }
    // xterm selects with Option on a Mac, and Shift elsewhere. Shift works on both here, and a watcher needs neither.
    if (event.shiftKey || (onlyWatching() && terminal.modes.mouseTrackingMode !== "none")) {
      Object.defineProperty(event, isApple ? "altKey" : "shiftKey", { value: true });
    }
  });
  // xterm counts a motion report as input, which would clear the selection as soon as the mouse moved.
  intercept("mousemove", (event) => {
    if (!event.buttons && terminal.hasSelection()) event.stopPropagation();
  });
  // Zooming and panning are the browser's.
  intercept("wheel", (event) => {
    if (event.ctrlKey || stage.classList.contains("panning")) event.stopPropagation();
  });
}
