import type { Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import type { Theme } from "../theme.ts";
import { onClick, span, spread } from "../views/pieces.ts";
import type { Group, Page } from "./manual.ts";

export interface TreeOptions {
  width: number;
  height: number;
  current: Page;
  focused: boolean;
  /** `byGroup`: the click was on the name of the page's group. */
  open(page: Page, byGroup: boolean): void;
}

/** The groups and their pages. Where they would not all fit, only the group of the current page is unfolded. */
export function treeRows(groups: Group[], { width, height, current, focused, open }: TreeOptions, theme: Theme): Row[] {
  const { fg, bg } = theme;
  const whole = groups.reduce((rows, { pages }) => rows + pages.length + 1, 0);
  const rows: Row[] = [];
  let currentRow = 0;
  for (const { label, pages } of groups) {
    const unfolded = whole <= height || pages.includes(current);
    if (rows.length && whole + groups.length - 1 <= height) rows.push([]);
    const title = [span(unfolded ? "▾ " : "▸ ", fg.faint), span(clip(label, width - 2), theme.bold)];
    rows.push(onClick(spread(title, [], width), () => open(pages[0] ?? current, true)));
    for (const page of unfolded ? pages : []) {
      const isCurrent = page === current;
      if (isCurrent) currentRow = rows.length;
      const name = span(clip(page.label, width - 4), isCurrent ? fg.primary : fg.muted);
      const row = spread([span(isCurrent && focused ? "  › " : "    ", fg.primary), name], [], width);
      const style = isCurrent ? bg.userMessage : undefined;
      rows.push(row.map((piece) => ({ ...piece, style, click: (): void => open(page, false) })));
    }
  }
  return rows.slice(Math.max(0, Math.min(currentRow - (height >> 1), rows.length - height)));
}
