import type { Connection } from "../first/connection.ts";
import { followNotifications, notify, withdrawNotification } from "./notifications.ts";
import type { Message, State } from "./state.ts";

/** A window can have the focus with nobody at the desk. */
const AWAY_MS = 60_000;

/** Whether an alert is no longer news. */
function isOver({ terminal, cause }: Message<"alert">, state: State): boolean {
  const now = state.terminals.find(({ id }) => id === terminal)?.state;
  return now === undefined || now === "working" || (cause === "needs_you" && now !== cause);
}

/** Tells the server whether anyone is looking, and keeps each alert until someone has. */
export function trackAttention(connection: Connection, state: State): void {
  let looking = false;
  let activeAt = Date.now();
  let timer: number | undefined;

  function update(): void {
    const leftMs = activeAt + AWAY_MS - Date.now();
    const was = looking;
    looking = !document.hidden && document.hasFocus() && leftMs > 0;
    clearTimeout(timer);
    if (looking) timer = setTimeout(update, leftMs);
    if (looking === was) return;
    connection.send({ type: "attention", looking });
    if (looking) seen();
  }

  function forget(terminal: string): void {
    if (!state.alerts.delete(terminal)) return;
    void withdrawNotification(terminal);
    state.changed();
  }

  function seen(): void {
    if (state.welcome) forget(state.welcome.terminal);
  }

  function stirred(): void {
    activeAt = Date.now();
    if (!looking) update();
  }

  for (const name of ["keydown", "pointerdown", "pointermove", "wheel", "input", "focus"]) {
    addEventListener(name, stirred, { capture: true, passive: true });
  }
  for (const name of ["blur", "visibilitychange"]) addEventListener(name, update);
  addEventListener("visibilitychange", () => document.hidden || stirred());
  update();
  followNotifications(state);

  connection.listen((event) => {
    if (event.type === "welcome") {
      connection.send({ type: "attention", looking });
      if (looking) seen();
    } else if (event.type === "terminals") {
      for (const alert of state.alerts.values()) if (isOver(alert, state)) forget(alert.terminal);
    } else if (event.type === "alert" && !(looking && event.terminal === state.welcome?.terminal)) {
      state.alerts.set(event.terminal, event);
      state.changed();
      // Someone who is looking at another terminal sees this one's tab change.
      if (!looking) void notify(event);
    }
  });
}
