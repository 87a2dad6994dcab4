export const isApple: boolean = /^(Mac|iP)/.test(navigator.platform);

/** An element of index.html. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.querySelector<T>(`#${id}`);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** Shows the element with this text, or hides it if there is none. */
export function showText(id: string, text: string | undefined): void {
  const element = byId(id);
  element.hidden = !text;
  element.textContent = text ?? "";
}

/** Whether the main pointer is a finger, so that focusing a field brings up a keyboard. As in the styles. */
export function isTouch(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}
