/** Strokes on a 16 by 16 grid. */
const PATHS = {
  agent: "M8 2l1.5 4.5L14 8l-4.5 1.5L8 14l-1.5-4.5L2 8l4.5-1.5z",
  attach: "M13 7.5l-5 5a3.2 3.2 0 01-4.5-4.5l5.3-5.3a2.1 2.1 0 013 3L6.6 10.9a1 1 0 01-1.5-1.5L9.8 4.7",
  bell: "M3 11.5h10L12 9.5v-3a4 4 0 00-8 0v3zM6.7 13.8h2.6",
  close: "M4.5 4.5l7 7m0-7l-7 7",
  down: "M8 3v10M4 9l4 4 4-4",
  enter: "M13 3.5V9H3m3-3L3 9l3 3",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  keyboard: "M1.5 4h13v8.5h-13zM4.5 6.8h0m2.3 0h0m2.4 0h0m2.3 0h0M5.5 9.8h5",
  left: "M13 8H3m4-4L3 8l4 4",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 015 0v2",
  minus: "M3.5 8h9",
  more: "M2.6 8a.4.4 0 10.8 0 .4.4 0 10-.8 0m5 0a.4.4 0 10.8 0 .4.4 0 10-.8 0m5 0a.4.4 0 10.8 0 .4.4 0 10-.8 0",
  person: "M8 7.5a2.5 2.5 0 100-5 2.5 2.5 0 000 5zM3 13.5a5 4 0 0110 0",
  phone: "M4.5 1.8h7v12.4h-7zM7.3 12h1.4",
  plus: "M8 3.5v9M3.5 8h9",
  rename: "M2.5 13.5l.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8z",
  right: "M3 8h10M9 4l4 4-4 4",
  share: "M8 10V2M5 4.8L8 2l3 2.8M3 8.5v5h10v-5",
  shell: "M3 4.5L6.5 8 3 11.5m5.5 0H13",
  text: "M3.5 13L8 3l4.5 10M5.2 9.7h5.6",
  up: "M8 13V3M4 7l4-4 4 4",
};

export type IconName = keyof typeof PATHS;

/** One path in a square `side` units wide. */
export function drawing(className: string, side: number, path: string): SVGElement {
  const [svg, shape] = [create("svg"), create("path")];
  svg.setAttribute("class", className);
  svg.setAttribute("viewBox", `0 0 ${side} ${side}`);
  shape.setAttribute("d", path);
  svg.append(shape);
  return svg;
}

export function icon(name: IconName): SVGElement {
  const svg = drawing("icon", 16, PATHS[name]);
  svg.ariaHidden = "true";
  return svg;
}

function create(tag: string): SVGElement {
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}
