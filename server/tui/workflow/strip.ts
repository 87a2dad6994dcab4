import { printableLine } from "../../base/printable.ts";
import type { Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Theme } from "../theme.ts";
import { onClick, rowWidth, span } from "../views/pieces.ts";
import type { Mark } from "./marks.ts";

export interface Tab {
  label: string;
  mark?: Mark;
}

/** A row of tabs. If they do not all fit, those around the chosen one do, between arrows. */
export function strip(tabs: Tab[], chosen: number, width: number, theme: Theme, choose: (index: number) => void): Row {
  const tabRow = (index: number): Row => {
    const { label = "", mark } = tabs[index] ?? {};
    const isOn = index === chosen;
    const name = span(
      `${mark ? "" : " "}${clip(printableLine(label), Math.max(4, width - 8))} `,
      ...(isOn ? [theme.fg.primary, theme.bold] : [theme.fg.muted]),
    );
    const pieces = mark ? [span(` ${mark[0]} `, theme.fg[mark[1]]), name] : [name];
    return onClick(
      pieces.map((piece) => (isOn ? { ...piece, style: theme.bg.userMessage } : piece)),
      () => choose(index),
    );
  };
  const arrow = (text: string, to: number): Row =>
    tabs[to] ? onClick([span(text, theme.fg.faint)], () => choose(to)) : [];
  const between = (first: number, last: number): Row => [
    ...arrow("‹ ", first - 1),
    ...tabs.slice(first, last + 1).flatMap((_, offset) => tabRow(first + offset)),
    ...arrow(" ›", last + 1),
  ];
  let [first, last] = [chosen, chosen];
  for (let before = ""; before !== `${first} ${last}`; ) {
    before = `${first} ${last}`;
    if (tabs[last + 1] && rowWidth(between(first, last + 1)) <= width) last++;
    if (tabs[first - 1] && rowWidth(between(first - 1, last)) <= width) first--;
  }
  return between(first, last);
}

/** The place `step` further round a ring. */
export function turned(index: number, step: number, length: number): number {
  return (index + step + length) % length || 0;
}
