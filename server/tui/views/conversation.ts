import { printableLine } from "../../base/printable.ts";
import type { Block, Row } from "../screen/frame.ts";
import { clip } from "../screen/width.ts";
import { words } from "../words.ts";
import { keyName, placeLabel } from "./bars.ts";
import { BOX_MARGINS, box, button, centre, onClick, rowWidth, span } from "./pieces.ts";
import type { Scene } from "./scene.ts";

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
  const choices = [[...mark, [], tagline, ...tips], [tagline, ...tips], [tagline]];
  const rows = choices.find((rows) => rows.length < height && rows.every((row) => rowWidth(row) <= width)) ?? [];
  const top = Math.floor((height - rows.length) / 2);
  return Array.from({ length: height }, (_, y) => centre(rows[y - top] ?? [], width));
}

/** The conversation itself, with no border. */
export function conversationBody(scene: Scene, width: number, height: number): Block {
  const { pane, spinner } = scene;
  if (height < 1 || width < 1) return { rows: Array.from({ length: Math.max(0, height) }, () => []) };
  if (!pane || pane.isEmpty) return { rows: welcome(scene, width, height) };
  return { rows: pane.render(width, height, spinner).map((text) => [{ text, width }]) };
}

export function conversationBox(scene: Scene, height: number): Block {
  const { width, theme, pane, progress, press } = scene;
  const body = conversationBody(scene, width - BOX_MARGINS, height - 2);
  const room = width - BOX_MARGINS - 2;
  const { session } = progress;
  const id = session && room >= 30 ? [span(session.shortId, theme.fg.faint), span(" · ", theme.fg.faint)] : [];
  const name = clip(printableLine(session?.title || words.newSession), room - rowWidth(id));
  const latest = width >= 60 ? `${words.scrolledUp}  ${keyName("ctrl+end")}` : words.scrolledUp;
  const hint = pane && !pane.following ? [button(latest, theme.fg.primary, true, theme)] : [];
  return box(body, width, theme.fg.border, {
    title: session && [...id, span(name, session.title ? theme.fg.foreground : theme.fg.muted)],
    bottomLeft: onClick(hint, () => press("ctrl+end")),
    bottomRight: placeLabel(scene, room - (hint.length > 0 ? rowWidth(hint) + 3 : 0)),
  });
}
