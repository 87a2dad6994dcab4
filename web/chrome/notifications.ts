/** Android shows notifications only through a service worker, so every browser is asked that way. */
import { hrefOf } from "../address.ts";
import { showNotice } from "../notice.ts";
import type { Message, State } from "./state.ts";
import { goTo } from "./terminals.ts";

const BODIES: Record<Message<"alert">["cause"], string> = {
  needs_you: "The agent needs you.",
  done: "The agent has finished.",
  failed: "The agent has stopped with an error.",
};

let registered: Promise<ServiceWorkerRegistration | undefined> | undefined;

/** Neither exists at a plain-HTTP address other than localhost. */
function permission(): NotificationPermission {
  return "Notification" in window && "serviceWorker" in navigator ? Notification.permission : "denied";
}

/** Undefined without permission, or where the browser will not run a worker, as with an untrusted certificate. */
async function worker(): Promise<ServiceWorkerRegistration | undefined> {
  if (permission() !== "granted") return undefined;
  registered ??= navigator.serviceWorker.register("sw.js").then(
    () => navigator.serviceWorker.ready,
    () => {
      registered = undefined;
      return undefined;
    },
  );
  return registered;
}

export function mayAskToNotify(): boolean {
  return permission() === "default";
}

/** Call it from a click. */
export async function askToNotify(state: State): Promise<void> {
  await Notification.requestPermission();
  state.changed();
  if (await worker()) showNotice("You will be told when the agent needs you or finishes while you are away.");
  else if (!mayAskToNotify()) showNotice("The browser is blocking notifications. Its site settings can allow them.");
}

export async function notify({ terminal, title, cause }: Message<"alert">): Promise<void> {
  // By the tag, several open tabs make one notification between them.
  const options = { body: BODIES[cause], tag: terminal, icon: "icon-192.png", data: hrefOf({ terminal }) };
  await (await worker())?.showNotification(title || "icode", options);
}

export async function withdrawNotification(terminal: string): Promise<void> {
  for (const shown of (await (await worker())?.getNotifications({ tag: terminal })) ?? []) shown.close();
}

/** The worker names the terminal whose notification was clicked. */
export function followNotifications(state: State): void {
  if (!("serviceWorker" in navigator)) return;
  navigator.serviceWorker.onmessage = ({ data }: MessageEvent<string>): void => {
    if (state.isOwner) goTo(data);
  };
}
