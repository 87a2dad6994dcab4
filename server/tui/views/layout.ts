import { type Block, type Frame, type Point, type Row, stack } from "../screen/frame.ts";
import type { Lump } from "../screen/reveal.ts";
import { footer, header, statusBar } from "./bars.ts";
import { conversation, type Pane } from "./conversation.ts";
import { spread } from "./pieces.ts";
import { aboveInput, input } from "./prompt.ts";
import type { Scene } from "./scene.ts";

const MAX_INPUT_ROWS = 7;

export interface Layout extends Frame {
  /** The conversation's top left cell. Its rows are the scrolling ones. */
  paneOrigin: Point;
  /** Where the sidebar is. It reaches to the right edge. */
  side?: Point & { height: number };
  flow?: Pane["flow"];
  /** Where the input is, and the way to make it anew. */
  prompt?: { top: number; height: number; make(): Block };
}

/** Rows that lie on a ground of their own, if the theme gives them one. */
function grounded(rows: Row[], role: "overlay" | "footer", { theme: { palette, bg }, width }: Scene): Row[] {
  if (palette[role] === palette.background) return rows;
  return rows.map((row) => spread(row, [], width).map((piece) => ({ ...piece, style: piece.style ?? bg[role] })));
}

function dialogBlock(scene: Scene, maxHeight: number): Block {
  const { rows, caret } = scene.dialog?.render(scene.width, maxHeight, scene.theme) ?? { rows: [] };
  return { rows: grounded(rows, "overlay", scene), caret };
}

/** What takes the place of both the conversation and the input, if anything does. */
function wholeBody(scene: Scene, top: number, room: number): Block | undefined {
  const { dialog, mode } = scene;
  if (dialog?.fullScreen) return dialogBlock(scene, room);
  if (!mode) return undefined;
  const asking = dialogBlock(scene, room >= 24 ? room - 10 : room);
  return stack(mode.render(scene, top, room - asking.rows.length), asking);
}

function beside({ rows }: Block, width: number, right: Row[]): Block {
  return { rows: right.map((row, y) => [...spread(rows[y] ?? [], [], width), ...row]) };
}

/** Arranges the screen. As it gets shorter, borders and bars give way to the conversation, and all give way to a dialog. */
export function layOut(scene: Scene): Layout {
  const { width, height, dialog } = scene;
  const roomy = height >= (dialog ? 20 : 14);
  const top = roomy ? [header(scene)] : [];
  const foot = height >= (dialog ? 12 : 10) ? grounded([footer(scene)], "footer", scene) : [];
  const present = scene.features.flatMap((feature) => feature.presence?.(scene) ?? []);
  const body = wholeBody(scene, top.length, height - top.length - present.length - foot.length);
  if (body) {
    const { rows, caret } = stack({ rows: top }, body, { rows: [...present, ...foot] });
    return { width, rows: rows.slice(0, height), caret, paneOrigin: { x: 0, y: 0 }, scrolling: { top: 0, height: 0 } };
  }
  const inputRows = Math.max(1, Math.min(MAX_INPUT_ROWS, Math.floor(height / (dialog ? 8 : 3))));
  const make = (): Block => (dialog?.hasKeyboard && height < 8 ? { rows: [] } : input(scene, inputRows, roomy));
  const prompt = make();
  let room = height - top.length - foot.length - prompt.rows.length - present.length;

  const extras = aboveInput(scene).slice(0, Math.max(0, dialog ? room - 8 : room - 2));
  room -= extras.length;
  const status = dialog && !roomy ? [] : [statusBar(scene)];
  room -= status.length;
  const panels = scene.features
    .flatMap((feature) => feature.panel?.(scene) ?? [])
    .slice(0, Math.max(0, room - (dialog ? 24 : 8)));
  room -= panels.length;
  // On a tall screen some of the conversation stays in view, since it explains the question.
  const asking = dialogBlock(scene, room >= 24 ? room - 6 : room);
  room -= asking.rows.length;

  const side = { x: width - scene.sidebar.width, y: top.length, height: Math.max(0, room) };
  const { pane, ...talk } = conversation({ ...scene, width: side.x }, side.height);
  const { rows, caret } = stack(
    { rows: top },
    side.x < width ? beside(talk, side.x, scene.sidebar.render(scene, side.height)) : talk,
    asking,
    { rows: [...panels, ...present, ...status, ...extras] },
    prompt,
    { rows: foot },
  );
  const scrolling = { top: top.length + pane.y, height: pane.height, width: side.x };
  const paneOrigin = { x: pane.x, y: scrolling.top };
  const place = { top: rows.length - foot.length - prompt.rows.length, height: prompt.rows.length, make };
  const parts = { side, flow: pane.flow, prompt: rows.length <= height ? place : undefined };
  return { width, rows: rows.slice(0, height), caret, paneOrigin, scrolling, ...parts };
}

/** Where the text is that the conversation has just gained, if it is to be revealed in several steps. */
export function lumpIn({ flow, paneOrigin: { x, y }, side }: Layout, steps: number): Lump | undefined {
  const fresh = steps > 1 ? flow?.freshRow() : undefined;
  return side && fresh !== undefined ? { top: y + fresh, left: x, right: side.x - x, steps } : undefined;
}

/** Brings the input up to date and leaves the rest, which is all that most keys need. False if its height has changed. */
export function retype(layout: Layout): boolean {
  const { prompt } = layout;
  const { rows, caret } = prompt?.make() ?? {};
  if (!prompt || rows?.length !== prompt.height) return false;
  layout.rows.splice(prompt.top, prompt.height, ...rows);
  layout.caret = caret && { x: caret.x, y: prompt.top + caret.y };
  return true;
}

/** Brings the conversation's text up to date and leaves the rest, which is all that most frames of a reply need. */
export function reflow({ rows, flow, scrolling: { top } }: Layout): void {
  flow?.lines().forEach((text, y) => {
    const row = rows[top + y];
    const old = row?.[flow.piece];
    if (row && old && old.text !== text) rows[top + y] = row.with(flow.piece, { text, width: old.width });
  });
}
