import type { Terminal } from "@xterm/xterm";
import { isApple } from "../dom.ts";

/** xterm sends one report for a wheel event of any size, so a swipe becomes one event for every row that it crosses. */
function scrollBySwiping(terminal: Terminal, stage: HTMLElement): void {
  let lastY = 0;
  stage.addEventListener("pointerdown", (event) => {
    lastY = event.clientY;
  });
  stage.addEventListener("pointermove", ({ pointerType, isPrimary, clientX, clientY }) => {
    const screen = terminal.element;
    if (pointerType !== "touch" || !isPrimary || !screen || stage.classList.contains("panning")) return;
    const rowHeight = screen.clientHeight / terminal.rows;
    while (rowHeight > 0 && Math.abs(lastY - clientY) >= rowHeight) {
      const deltaY = Math.sign(lastY - clientY);
      lastY -= deltaY * rowHeight;
      const { mouseTrackingMode } = terminal.modes;
      if (mouseTrackingMode === "none") terminal.scrollLines(deltaY);
      else
        screen.dispatchEvent(
          new WheelEvent("wheel", { deltaY, deltaMode: WheelEvent.DOM_DELTA_LINE, clientX, clientY }),
        );
    }
  });
}

export function handlePointer(terminal: Terminal, stage: HTMLElement): void {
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
    // On a Mac, xterm selects with Option where it uses Shift elsewhere. Let both work.
    if (isApple && event.shiftKey) Object.defineProperty(event, "altKey", { value: true });
  });
  // xterm counts a motion report as input, which would clear the selection as soon as the mouse moved.
  intercept("mousemove", (event) => {
    if (!event.buttons && terminal.hasSelection()) event.stopPropagation();
  });
  // Zooming and panning are the browser's.
  intercept("wheel", (event) => {
    if (event.ctrlKey || stage.classList.contains("panning")) event.stopPropagation();
  });
  scrollBySwiping(terminal, stage);
}
