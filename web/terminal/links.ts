import { WebLinksAddon } from "@xterm/addon-web-links";
import type { Terminal } from "@xterm/xterm";
import { showText } from "../dom.ts";

/** A press and release further apart than this selected some of a link's text. */
const CLICK_PIXELS = 5;

function webAddress(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** Makes addresses in the text and OSC 8 links clickable. A link's label can say anything, so hovering shows its target. */
export function handleLinks(terminal: Terminal, area: HTMLElement): void {
  let pressed = { x: 0, y: 0 };
  area.addEventListener(
    "mousedown",
    ({ x, y }) => {
      pressed = { x, y };
    },
    true,
  );

  const activate = (event: MouseEvent, text: string): void => {
    const url = webAddress(text);
    const clicked = event.button === 0 && Math.hypot(event.x - pressed.x, event.y - pressed.y) < CLICK_PIXELS;
    if (url && clicked) open(url, "_blank", "noopener,noreferrer");
  };
  const hover = (_: MouseEvent, text: string): void => {
    const url = webAddress(text);
    // Without the user name, which can be made to look like a host.
    showText("link-target", url && url.origin + url.pathname + url.search + url.hash);
  };
  const leave = (): void => showText("link-target", undefined);

  terminal.options.linkHandler = { activate, hover, leave };
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }));
}
