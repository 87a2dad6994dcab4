import type { Terminal } from "@xterm/xterm";
import type { State } from "./state.ts";

/** A flick loses about two thirds of its speed in this time, as lists on a phone do. */
const GLIDE_MS = 325;
/** In pixels a millisecond. */
const SPEED = { flick: 0.3, rest: 0.05, most: 6 };
/** A finger that paused this long before lifting was not flicking. */
const PAUSE_MS = 80;

/** xterm sends one report for a wheel event of any size, so a swipe becomes one event for every row that it crosses. */
export function scrollBySwiping(terminal: Terminal, stage: HTMLElement, state: State): void {
  let last = { clientX: 0, clientY: 0, timeStamp: 0 };
  let origin = last;
  let speed = 0;
  let pending = 0;
  let frame = 0;

  function scrollRow(deltaY: number): void {
    if (terminal.modes.mouseTrackingMode === "none") {
      terminal.scrollLines(deltaY);
      return;
    }
    // With Alt, the TUI moves one line and so follows the finger.
    const altKey = state.welcome?.kind === "agent";
    const { clientX, clientY } = origin;
    const deltaMode = WheelEvent.DOM_DELTA_LINE;
    terminal.element?.dispatchEvent(new WheelEvent("wheel", { deltaY, deltaMode, clientX, clientY, altKey }));
  }

  function scroll(pixels: number): void {
    const rowHeight = (terminal.element?.clientHeight ?? 0) / terminal.rows;
    pending += pixels;
    while (rowHeight > 0 && Math.abs(pending) >= rowHeight) {
      scrollRow(Math.sign(pending));
      pending -= Math.sign(pending) * rowHeight;
    }
  }

  function glide(since: number): void {
    frame = requestAnimationFrame((now) => {
      const kept = Math.exp(-Math.max(0, now - since) / GLIDE_MS);
      scroll(speed * GLIDE_MS * (1 - kept));
      speed *= kept;
      if (Math.abs(speed) > SPEED.rest && !state.offline) glide(now);
    });
  }

  const swipes = ({ pointerType, isPrimary }: PointerEvent): boolean =>
    pointerType === "touch" && isPrimary && !stage.classList.contains("panning");

  // A touch anywhere stops a glide.
  addEventListener("pointerdown", () => cancelAnimationFrame(frame), true);
  stage.addEventListener("pointerdown", (event) => {
    origin = last = event;
    speed = pending = 0;
  });
  stage.addEventListener("pointermove", (event) => {
    if (!swipes(event)) return;
    const pixels = last.clientY - event.clientY;
    const now = pixels / Math.max(1, event.timeStamp - last.timeStamp);
    speed = Math.max(-SPEED.most, Math.min(SPEED.most, 0.7 * now + 0.3 * speed));
    last = event;
    scroll(pixels);
  });
  stage.addEventListener("pointerup", (event) => {
    const flicked = Math.abs(speed) > SPEED.flick && event.timeStamp - last.timeStamp < PAUSE_MS;
    if (swipes(event) && flicked) glide(performance.now());
  });
}
