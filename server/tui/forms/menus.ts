import type { Piece, Row } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Role, Theme } from "../theme.ts";
import { gap, onClick, rowWidth, span, spread } from "../views/pieces.ts";

/** A sheet's list of profiles, or its tabs. */
export interface Menu {
  items: { label: string; mark?: { text: string; role: Role } }[];
  index: number;
  select(index: number): void;
}

export interface MenuView {
  theme: Theme;
  focused: boolean;
  /** The chosen item stands out even without the focus. */
  marksChosen?: boolean;
  click(index: number): void;
}

function item({ items, index }: Menu, at: number, width: number, { theme }: MenuView, markCells = 0): Row {
  const { label = "", mark } = items[at] ?? {};
  const sign = mark ? span(`${mark.text} `, theme.fg[mark.role]) : gap(markCells);
  const styles = at === index ? [theme.fg.primary, theme.bold] : [theme.fg.muted];
  return [gap(1), sign, span(clip(label, width - 2 - sign.width), ...styles), gap(1)];
}

function lit(row: Row, { theme, focused }: MenuView): Row {
  return row.map((piece) => ({ ...piece, style: focused ? theme.bg.selection : theme.bg.surface }));
}

/** One item to a row, with the chosen one in view. */
export function column(menu: Menu, width: number, height: number, view: MenuView): Row[] {
  const { items, index } = menu;
  const first = Math.max(0, Math.min(index - (height >> 1), items.length - height));
  return Array.from({ length: height }, (_, y) => {
    const at = first + y;
    if (at >= items.length) return [gap(width)];
    const more = (y === 0 && first > 0 && "↑") || (y === height - 1 && at < items.length - 1 && "↓");
    const row = spread(item(menu, at, width, view, 2), more ? [span(more, view.theme.fg.faint)] : [], width);
    return onClick(at === index ? lit(row, view) : row, () => view.click(at));
  });
}

/** As many items side by side as fit around the chosen one, and a rule that is thick beneath it. */
export function strip(menu: Menu, width: number, view: MenuView): { row: Row; rule: Row } {
  const { items, index } = menu;
  const { theme } = view;
  const cellsOf = (at: number): number => widthOf(items[at]?.label ?? "") + (items[at]?.mark ? 4 : 2);
  const total = items.reduce((sum, _, at) => sum + cellsOf(at), 0);
  const room = total <= width ? width : width - 2;
  let [first, end, used] = [index, index + 1, cellsOf(index)];
  for (let grew = true; grew; ) {
    const before = used;
    if (first > 0 && used + cellsOf(first - 1) <= room) used += cellsOf(--first);
    if (end < items.length && used + cellsOf(end) <= room) used += cellsOf(end++);
    grew = used > before;
  }
  const arrow = (text: string, to: number): Row =>
    items[to] ? onClick([span(text, theme.fg.primary)], () => view.click(to)) : [gap(1)];
  const line = (cells: number): Piece => span("─".repeat(Math.max(0, cells)), theme.fg.border);
  const row = total === width ? [] : arrow("‹", first - 1);
  const rule = [line(rowWidth(row))];
  for (let at = first; at < Math.min(end, items.length); at++) {
    const cell = item(menu, at, room, view);
    row.push(
      ...onClick(at === index && (view.focused || view.marksChosen) ? lit(cell, view) : cell, () => view.click(at)),
    );
    rule.push(at === index ? span("━".repeat(rowWidth(cell)), theme.fg.primary) : line(rowWidth(cell)));
  }
  return { row: spread(row, items[end] ? arrow("›", end) : [], width), rule: spread(rule, [], width, line) };
}
