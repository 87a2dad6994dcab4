/** Android shows notifications only through a service worker, so every browser is asked that way. */

import { hrefOf } from "../address.ts";
import { showNotice } from "../notice.ts";
import { say } from "../words/say.ts";
import type { Message, State } from "./state.ts";
import { goTo } from "./terminals.ts";

const BODIES: Record<Message<"alert">["cause"], string> = {
  needs_you: say("The agent needs you."),
  done: say("The agent has finished."),
  failed: say("The agent has stopped with an error."),
};

const CHIME_MS = 600;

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
  if (await worker()) showNotice(say("You will be told when the agent needs you or finishes while you are away."));
  else if (!mayAskToNotify())
    showNotice(say("The browser is blocking notifications. Its site settings can allow them."));
}

/** A browser keeps silent until the page has had a key or a click. */
function chime(): void {
  const audio = new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 880 });
  const volume = new GainNode(audio, { gain: 0.1 });
  volume.gain.setTargetAtTime(0, audio.currentTime, CHIME_MS / 5000);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  setTimeout(() => void audio.close(), CHIME_MS);
}

export async function notify({ terminal, title, cause, desktop, sound }: Message<"alert">): Promise<void> {
  // Otherwise the sound is the notification's own.
  if (desktop === false) return sound === false ? undefined : chime();
  // By the tag, several open tabs make one notification between them.
  const options = { body: BODIES[cause], tag: terminal, icon: "icon-192.png", data: hrefOf({ terminal }) };
  await (await worker())?.showNotification(title || "icode", { ...options, silent: sound === false });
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
