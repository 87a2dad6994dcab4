import type { SessionSummary } from "../../../agent/library/protocol.ts";
import { dateOf, sizeOf } from "../../../agent/library/summary.ts";
import { fromHome } from "../../../base/tilde.ts";
import type { Row } from "../../screen/frame.ts";
import { widthOf } from "../../screen/width.ts";
import type { Theme } from "../../theme.ts";
import { spaces } from "../../transcript/cells.ts";
import { gap, onClick } from "../../views/pieces.ts";
import { builtIn } from "../../words/built-in.ts";
import { library } from "../../words/library.ts";
import { cell } from "./parts.ts";

const words = library.list;
type Key = keyof typeof words.columns;

export interface Column {
  key: Key;
  width: number;
}

export interface Order {
  key: Key;
  isFalling: boolean;
}

const GUTTER = 2;
const isNumber = (key: Key): boolean => key === "turns" || key === "bytes";

function aligned(text: string, key: Key, width: number): string {
  return isNumber(key) ? spaces(width - widthOf(text)) + text : text;
}

/** The newest and the largest come first, and text runs from A. */
export function orderBy(key: Key): Order {
  return { key, isFalling: key === "usedMs" || isNumber(key) };
}

export function sorted(sessions: SessionSummary[], { key, isFalling }: Order): SessionSummary[] {
  const ranked = sessions.map((session) => {
    const value = session[key] ?? 0;
    return { session, rank: typeof value === "string" ? value.toLowerCase() : value };
  });
  ranked.sort((a, b) => (a.rank === b.rank ? 0 : a.rank < b.rank === isFalling ? 1 : -1));
  return ranked.map(({ session }) => session);
}

/** As the room shrinks, the columns that say least go. */
export function columnsFor(room: number): Column[] {
  const wanted: [Key, width: number, leastRoom: number][] = [
    ["shortId", 12, 70],
    ["title", 0, 0],
    ["cwd", Math.floor(room / 5), 56],
    ["usedMs", 16, 40],
    ["turns", 7, 88],
    ["bytes", 8, 88],
  ];
  const kept = wanted.filter(([, , leastRoom]) => room >= leastRoom);
  const rest = kept.reduce((left, [, width]) => left - width - GUTTER, room + GUTTER);
  return kept.map(([key, width]) => ({ key, width: width || rest }));
}

export function headingRow(columns: Column[], order: Order, { fg }: Theme, sortBy: (key: Key) => void): Row {
  return columns.flatMap(({ key, width }) => {
    const label = words.columns[key] + (key !== order.key ? "" : order.isFalling ? " ↓" : " ↑");
    const piece = cell(aligned(label, key, width), width, key === order.key ? fg.primary : fg.faint);
    return [gap(GUTTER), ...onClick([piece], () => sortBy(key))];
  });
}

export function sessionCells(
  { shortId, title, cwd, usedMs, turns, bytes, isDamaged }: SessionSummary,
  columns: Column[],
  { fg }: Theme,
  { home, isOpen }: { home: string | undefined; isOpen: boolean },
): Row {
  const texts: Record<Key, string> = {
    shortId,
    title: isDamaged ? words.damaged : `${isOpen ? "● " : ""}${builtIn.title(title) || words.untitled}`,
    cwd: fromHome(cwd, home),
    usedMs: dateOf(usedMs),
    turns: String(turns ?? "?"),
    bytes: sizeOf(bytes),
  };
  return columns.flatMap(({ key, width }) => {
    const style = key !== "title" ? fg.muted : isDamaged ? fg.warning : fg.foreground;
    return [cell(aligned(texts[key], key, width), width, style, key === "cwd" ? "start" : "end"), gap(GUTTER)];
  });
}
