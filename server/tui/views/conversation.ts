import { printableLine } from "../../base/printable.ts";
import type { Block, Point, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import { builtIn } from "../words/built-in.ts";
import { words } from "../words.ts";
import { keyName, placeLabel } from "./bars.ts";
import { airIf, BOX_MARGINS, box, button, centre, gap, onClick, padded, rowWidth, span } from "./pieces.ts";
import type { Scene } from "./scene.ts";

// A terminal scrolls whole rows, so the sidebar is written again after each step. Longer steps make fewer of them.
const STRIDES_A_PAGE = { most: 6, least: 2 };
// At this many tokens a second for each row of a step, there are about three steps a second.
const SPEED_A_ROW = 30;
// The newest lump is still blank after a step, and a short pane would be left with nothing to read.
const KEPT_ROWS = 15;

const WORDMARK = [
  ["▀ ", "            █     "],
  ["█ ", "▄▀▀ ▄▀▀▄ ▄▀▀█ ▄▀▀▄"],
  ["█ ", "█   █  █ █  █ █▀▀▀"],
  ["▀ ", " ▀▀  ▀▀   ▀▀▀  ▀▀▀"],
] as const;

function welcome({ theme }: Scene, width: number, height: number): Row[] {
  const mark = WORDMARK.map(([first, rest]) => [span(first, theme.fg.primary), span(rest, theme.fg.muted)]);
  const tagline = [span(words.welcome.tagline, theme.bold)];
  const tips = words.welcome.tips.map((tip) => [span(tip, theme.fg.faint)]);
  const signs = Object.entries(words.welcome.signs).flatMap(([sign, meaning], index) => [
    gap(index ? 3 : 0),
    span(sign, theme.fg.primary),
    span(` ${meaning}`, theme.fg.faint),
  ]);
  const full = [...mark, [], tagline, ...tips];
  const choices = [[...full, [], signs], full, [tagline, ...tips], [tagline]];
  const rows = choices.find((rows) => rows.length < height && rows.every((row) => rowWidth(row) <= width)) ?? [];
  const top = Math.floor((height - rows.length) / 2);
  return Array.from({ length: height }, (_, y) => centre(rows[y - top] ?? [], width));
}

/** `lines` makes the text of the rows anew, if they are the conversation's. */
function content(scene: Scene, width: number, height: number): { rows: Row[]; lines?: () => string[] } {
  const { pane, spinner } = scene;
  if (!pane || pane.isEmpty || height < 1 || width < 1) return { rows: welcome(scene, width, height) };
  const isGrowing = scene.progress.busy && !scene.waiting;
  const longest = Math.min(height / STRIDES_A_PAGE.least, height - KEPT_ROWS);
  const brisk = Math.min(longest, (scene.progress.tokensPerSecond ?? 0) / SPEED_A_ROW);
  const least = scene.sidebar.width ? height / STRIDES_A_PAGE.most : 1;
  const stride = isGrowing ? Math.ceil(Math.max(least, brisk)) : 1;
  const lines = (): string[] => pane.render(width, height, spinner, stride);
  return { rows: lines().map((text) => [{ text, width }]), lines };
}

function bordered(scene: Scene, body: Block): Block {
  const { width, theme, pane, progress, press, sidebar } = scene;
  const room = width - BOX_MARGINS - 2;
  const { session } = progress;
  const id = session && room >= 30 ? [span(session.shortId, theme.fg.faint), span(" · ", theme.fg.faint)] : [];
  const way = sidebar.width || width < 50 ? [] : [span(`‹ ${words.hints.sidebar}`, theme.fg.faint)];
  const name = clip(
    printableLine(builtIn.title(session?.title ?? "") || words.newSession),
    room - rowWidth(id) - (way.length ? rowWidth(way) + 3 : 0),
  );
  const latest = width >= 60 ? `${words.scrolledUp}  ${keyName("ctrl+end")}` : words.scrolledUp;
  const hint = pane && !pane.following ? [button(latest, theme.fg.primary, true, theme)] : [];
  return box(body, width, theme.fg.border, {
    title: session && [...id, span(name, session.title ? theme.fg.foreground : theme.fg.muted)],
    topRight: onClick(way, () => sidebar.toggle()),
    bottomLeft: onClick(hint, () => press("ctrl+end")),
    bottomRight: placeLabel(scene, room - (hint.length > 0 ? rowWidth(hint) + 3 : 0)),
  });
}

export interface Pane extends Point {
  height: number;
  /** Its text as it is now. `piece` is the one of each row that holds it. */
  flow?: { piece: number; lines(): string[]; freshRow(): number | undefined };
}

/** Exactly `height` rows. `pane` says where among them the conversation itself is. */
export function conversation(scene: Scene, height: number): Block & { pane: Pane } {
  if (scene.width < 1) return { rows: [], pane: { x: 0, y: 0, height: 0 } };
  // Beside boxes, a row or two without one look like litter.
  if (height < 3 && scene.height >= 20) {
    const rows = height === 2 ? bordered(scene, { rows: [] }).rows : padded([], height);
    return { rows, pane: { x: 0, y: 0, height: 0 } };
  }
  const freshRow = (): number | undefined => scene.pane?.freshRow;
  if (height < 3 || scene.height < 8) {
    const { rows, lines } = content(scene, scene.width, height);
    return { rows, pane: { x: 0, y: 0, height, flow: lines && { piece: 0, lines, freshRow } } };
  }
  const padding = airIf(height >= 20);
  const pane = { x: BOX_MARGINS / 2, y: 1 + padding.length, height: height - 2 - 2 * padding.length };
  const { rows, lines } = content(scene, scene.width - BOX_MARGINS, pane.height);
  const flow = lines && { piece: 1, lines, freshRow };
  return { ...bordered(scene, { rows: [...padding, ...rows, ...padding] }), pane: { ...pane, flow } };
}
