import type { SheetView } from "./sheet-view.ts";

const fieldIds = ({ lines }: SheetView): string[][] =>
  lines.flatMap(({ controls }) => (controls ? [controls.map(({ id }) => id)] : []));

/** The ids of all that can have the focus, row by row. */
export function focusGrid(view: SheetView): string[][] {
  const menus = [view.list?.items.length ? ["list"] : [], view.tabs ? ["tabs"] : []];
  return [...menus, ...fieldIds(view), view.actions.flat().map(({ id }) => id)].filter((row) => row.length);
}

/** The id itself, else the first within it, else the first field's. */
export function resolveFocus(view: SheetView, wanted: string): string {
  const ids = focusGrid(view).flat();
  if (ids.includes(wanted)) return wanted;
  return ids.find((id) => id.startsWith(`${wanted}.`)) ?? fieldIds(view)[0]?.[0] ?? ids[0] ?? "";
}

/** Where a key takes the focus, if it is one that does. */
export function nextFocus(grid: string[][], focus: string, key: string, pageRows: number): string | undefined {
  const y = grid.findIndex((row) => row.includes(focus));
  const [ids, row = []] = [grid.flat(), grid[y]];
  const rowAt = (by: number): string | undefined => grid[Math.max(0, Math.min(grid.length - 1, y + by))]?.[0];
  const along = (by: number): string | undefined => ids.at((ids.indexOf(focus) + by) % ids.length);
  const moves: Record<string, string | undefined> = {
    tab: along(1),
    enter: along(1),
    "shift+tab": along(-1),
    up: rowAt(-1),
    down: rowAt(1),
    pageUp: rowAt(-pageRows),
    pageDown: rowAt(pageRows),
    left: row[row.indexOf(focus) - 1],
    right: focus === "list" ? along(1) : row[row.indexOf(focus) + 1],
  };
  return moves[key];
}
