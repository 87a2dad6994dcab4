import type { Dialog } from "../dialogs/dialog.ts";
import { type Block, type Row, stack } from "../screen/frame.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Role } from "../theme.ts";
import {
  airIf,
  BOX_MARGINS,
  gap,
  inMiddle,
  LARGEST,
  onClick,
  paragraph,
  screenBox,
  span,
  spread,
} from "../views/pieces.ts";
import type { Action } from "./controls.ts";
import type { Line } from "./line.ts";
import { column, type Menu, type MenuView, strip } from "./menus.ts";
import { type Laid, layControls, layLines, type Pane, type PaneContext } from "./pane.ts";

const LIST_CELLS = 22;
const POPUP_CELLS = 64;
const LEAST_POPUP_CELLS = 44;
const MAX_REMARK_ROWS = 5;
/** From this width on, the list stands beside the form and not above it. */
export const WIDE_CELLS = 90;

export interface Remark {
  text: string;
  role: Role;
}

/** All that a sheet shows at one moment. */
export interface SheetView {
  title: string;
  list?: Menu;
  tabs?: Menu;
  lines: Line[];
  /** At the left and at the right. */
  actions: [Action[], Action[]];
  /** Why nothing can be changed. */
  locked?: string;
  /** For the bottom border. */
  footnote?: string;
  state?: Remark;
}

export interface SheetContext extends Omit<PaneContext, "locked"> {
  pane: Pane;
  /** Unset: the sheet has no place for one. */
  remark?: Remark;
  /** `drops` puts it by the field that has the focus. */
  popup?: { dialog: Dialog; drops: boolean; dismiss(): void };
  choose(menu: "list" | "tabs", index: number): void;
}

const shifted = ({ rows, caret }: Block, lead: (y: number) => Row, cells: number): Block => ({
  rows: rows.map((row, y) => [...lead(y), ...row]),
  caret: caret && { x: caret.x + cells, y: caret.y },
});

/** Exactly `height` rows, with the sheet in their middle. */
export function drawSheet(view: SheetView, context: SheetContext, screenWidth: number, height: number): Block {
  const { theme, popup } = context;
  const width = Math.min(LARGEST.width, screenWidth);
  const inner = Math.max(1, width - BOX_MARGINS);
  const air = { rows: airIf(height >= 26) };
  const fields = { ...context, locked: view.locked !== undefined };
  const menuView = (menu: "list" | "tabs"): MenuView => ({
    ...{ theme, focused: context.focus === menu },
    click: (index: number): void => context.choose(menu, index),
  });
  const [left, right] = view.actions.map((actions) => layControls(actions, inner, 1, fields).rows[0] ?? []);
  const buttons = { rows: [spread(left ?? [], right ?? [], inner)] };
  const list = view.list?.items.length ? view.list : undefined;
  const beside = list && screenWidth >= WIDE_CELLS ? LIST_CELLS + 2 : 0;

  const bodyHeight = Math.max(1, Math.min(LARGEST.height, height) - 3 - 2 * air.rows.length);
  const bodyWidth = inner - beside;
  const names = list && !beside ? strip(list, inner, { ...menuView("list"), marksChosen: true }) : undefined;
  const tabs = view.tabs && strip(view.tabs, bodyWidth, menuView("tabs"));
  const rule = (tabs ?? names)?.rule;
  const head = rule ? [...(names ? [names.row] : []), ...(tabs ? [tabs.row] : []), rule, ...air.rows] : [];
  const foot = remarkRows(context, bodyWidth, bodyHeight - head.length, air.rows);
  const room = Math.max(1, bodyHeight - head.length - foot.length);
  const form = context.pane.view(layLines(view.lines, bodyWidth - 2, room, fields), bodyWidth, room, theme);
  const { focused } = form;
  const main = stack({ rows: head }, form, { rows: foot });
  const anchor = focused && { ...focused, top: focused.top + head.length, end: focused.end + head.length };
  const covered = popup ? cover({ ...main, focused: anchor }, bodyWidth, context, popup) : main;
  const side = list && beside ? column(list, LIST_CELLS, main.rows.length, menuView("list")) : [];
  const body = shifted(covered, (y) => (beside ? [...(side[y] ?? []), span(" │", theme.fg.border)] : []), beside);

  const state = view.state ? [span(clip(view.state.text, inner - 2), theme.fg[view.state.role])] : [];
  const footnote = clip(view.footnote ?? "", inner - widthOf(view.state?.text ?? "") - 6, "start");
  const sheet = screenBox(view.title, stack(air, body, air, buttons), width, theme, {
    bottomLeft: footnote ? [span(footnote, theme.fg.faint)] : [],
    bottomRight: state,
  });
  return inMiddle(sheet, width, screenWidth, height);
}

/** Always two rows or more, so that the form does not jump as the focus moves. */
function remarkRows({ remark, theme }: SheetContext, width: number, height: number, air: Row[]): Row[] {
  if (!remark || height < 6) return [];
  // Sentences are joined with a space, which a Chinese full stop brings with it.
  const sentences = remark.text.replaceAll("。 ", "。");
  // With no blank row above, it would read as more of the form.
  const lead = air.length || !sentences ? gap(2) : span("▎ ", theme.fg.primary);
  const text = paragraph(sentences, Math.max(1, width - 2), theme.fg[remark.role]).map((row) => [lead, ...row]);
  const rows = [...text, [], []].slice(0, Math.max(2, Math.min(text.length, MAX_REMARK_ROWS, height >> 1)));
  return [...air, ...rows];
}

/** Lays the pop-up over the rows. A click on what is left of them dismisses it. */
function cover(under: Laid, width: number, { theme }: SheetContext, popup: NonNullable<SheetContext["popup"]>): Block {
  const anchor = popup.drops ? under.focused : undefined;
  const height = under.rows.length;
  const fitsBeside = anchor && width - anchor.x >= LEAST_POPUP_CELLS;
  const x = fitsBeside ? anchor.x : Math.max(0, (width - POPUP_CELLS) >> (anchor ? 0 : 1));
  const { rows, caret } = popup.dialog.render(Math.min(POPUP_CELLS, width - x), height, theme);
  const wanted = !anchor
    ? (height - rows.length) >> 1
    : anchor.end + rows.length <= height
      ? anchor.end
      : anchor.top - rows.length;
  const top = Math.max(0, Math.min(wanted, height - rows.length));
  return {
    rows: under.rows.map((row, y) => {
      const over = rows[y - top];
      // A question has the form to itself.
      const behind = onClick(
        spread(anchor && (!over || x >= anchor.x) ? row : [], [], over ? x : width),
        popup.dismiss,
      );
      return [...behind, ...(over ?? [])];
    }),
    caret: caret && { x: x + caret.x, y: top + caret.y },
  };
}
