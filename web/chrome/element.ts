export type Child = Node | string | false | undefined;

/** Strings become text nodes, and no property that takes markup can be set. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export function fill(parent: HTMLElement, ...children: Child[]): void {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return element("div", { className }, ...children);
}

export function span(className: string, ...children: Child[]): HTMLSpanElement {
  return element("span", { className }, ...children);
}

export function button(className: string, onclick: () => void, ...children: Child[]): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, ...children);
}

/** Names a control whose face is a picture, for the pointer and for screen readers. */
export function labelled<Control extends HTMLElement>(label: string, control: Control): Control {
  control.ariaLabel = control.title = label;
  return control;
}

/** A press on these buttons leaves the keyboard where it is, and on a phone leaves it up. */
export function keepsFocus<Area extends HTMLElement>(area: Area): Area {
  area.addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
  });
  return area;
}

export function addStyles(css: string): void {
  document.head.append(element("style", {}, css));
}
