import { byId, showText } from "./dom.ts";
import { say } from "./words/say.ts";

/** Fades the notice once it has had time to be read. It lives on the element, which both of the page's scripts share. */
function expire(notice: HTMLElement, afterMs: number): void {
  notice.animate({ opacity: 0 }, { delay: afterMs, duration: 200 }).onfinish = hideNotice;
}

function hideNotice(): void {
  for (const animation of byId("notice").getAnimations()) animation.cancel();
  showText("notice", undefined);
}

/** Replaces the notice. One with an action stays longer, to give time to reach for it. */
export function showNotice(text: string, action?: { label: string; run: () => void }): void {
  const notice = byId("notice");
  hideNotice();
  showText("notice", text);
  if (action) {
    const button = document.createElement("button");
    button.textContent = action.label;
    button.onclick = action.run;
    notice.append(button);
  }
  expire(notice, action ? 30_000 : 1200 + 70 * text.length);
}

/** For a script that loads late. After an upgrade of the server, its old name no longer exists. */
export function showMissingPart(): void {
  showNotice(say("Part of this page did not download."), { label: say("Reload"), run: () => location.reload() });
}
