import { printableLine } from "../../base/printable.ts";
import type { GraphNode } from "../../workflows/graph/graph.ts";
import { clip, widthOf } from "../screen/width.ts";
import type { Style, Theme } from "../theme.ts";
import { workflow as words } from "../words/workflow.ts";
import type { Canvas } from "./canvas.ts";
import type { Box, Geometry } from "./geometry.ts";
import { stateMark } from "./marks.ts";
import type { Standing } from "./standing.ts";

/** The corners, clockwise from the top left, then the level and the upright side. */
const FRAMES = { node: "╭╮╯╰─│", loop: "╭╮╯╰╌╎", chosenNode: "┏┓┛┗━┃", chosenLoop: "┏┓┛┗╍╏" };

export interface Look {
  theme: Theme;
  spinner: string;
  standing: Standing;
  chosen: Box | undefined;
}

export function draw(canvas: Canvas, { boxes, wires }: Geometry, look: Look): void {
  const { theme, standing } = look;
  const nodes = new Map(wires.length ? boxes.map(({ node }) => [node.id, node]) : []);
  const lit = wires.map((wire) => ({
    ...wire,
    isTaken: standing.isTaken(nodes.get(wire.edge.from) as GraphNode, wire.edge.to),
  }));
  // Where edges share a stretch, the one that was taken is on top.
  lit.sort((a, b) => Number(a.isTaken) - Number(b.isTaken));
  const styleOf = (isTaken: boolean): Style => theme.fg[isTaken ? "success" : "border"];
  for (const { points, isTaken } of lit) {
    for (const [at, to] of points.entries()) canvas.line(points[at - 1] ?? to, to, styleOf(isTaken));
  }
  for (const { edge, points, isTaken } of lit) {
    const end = points.at(-1);
    const head = edge.kind === "always" ? "▸" : "▹";
    if (end && nodes.get(edge.to)?.kind !== "join")
      canvas.write(end.x, end.y, head, theme.fg[isTaken ? "success" : "faint"]);
  }
  for (const box of boxes) if (canvas.shows(box)) drawBox(canvas, box, look);
}

function drawBox(canvas: Canvas, box: Box, { theme, spinner, standing, chosen }: Look): void {
  const { node, x, y, width, height } = box;
  const state = standing.state(node);
  const [mark, role] = stateMark(state, spinner);
  const isChosen = box === chosen;
  if (height === 1) {
    const style = (text: string): string => theme.fg[role](isChosen ? theme.inverse(text) : text);
    canvas.write(x, y, state === "done" ? "◆" : state === "failed" ? mark : "◇", style);
    return;
  }
  // Only what calls for attention gets a coloured frame.
  const isQuiet = role === "faint" || role === "success";
  const border = theme.fg[isQuiet ? (isChosen ? "primary" : role === "success" ? "faint" : "border") : role];
  const isLoop = height > 3;
  const frame = FRAMES[isLoop ? (isChosen ? "chosenLoop" : "loop") : isChosen ? "chosenNode" : "node"];
  const rule = frame.charAt(4).repeat(width - 2);
  canvas.write(x, y, frame.charAt(0) + rule + frame.charAt(1), border);
  canvas.write(x, y + height - 1, frame.charAt(3) + rule + frame.charAt(2), border);
  for (let row = y + 1; row < y + height - 1; row++)
    for (const side of [x, x + width - 1]) canvas.write(side, row, frame.charAt(5), border);

  const colour = theme.fg[state === "skipped" ? "faint" : state === "pending" && !isChosen ? "muted" : "foreground"];
  const nameStyle = isChosen || state === "running" ? (text: string): string => theme.bold(colour(text)) : colour;
  const name = (room: number): string => clip(printableLine(node.id), room);
  if (isLoop && node.kind === "loop") {
    const rounds = `${standing.round(node.id) || ""}${standing.round(node.id) ? "/" : "≤"}${node.maxIterations}`;
    const afterMark = canvas.write(x + 1, y, ` ${mark} `, theme.fg[role]);
    canvas.write(
      canvas.write(afterMark, y, name(width - 10 - rounds.length), nameStyle),
      y,
      ` ↻ ${rounds} `,
      theme.fg.faint,
    );
  } else {
    canvas.write(canvas.write(x + 2, y + 1, `${mark} `, theme.fg[role]), y + 1, name(width - 6), nameStyle);
    if (node.kind === "agent") {
      const who = clip(printableLine(node.profile ?? words.kinds.agent), width - 5);
      canvas.write(x + 2, y, ` ${who} `, theme.fg[state === "skipped" ? "faint" : "secondary"]);
    }
  }
  const attempts = standing.activation(node)?.attempts.length ?? 0;
  const figures = clip(
    [attempts > 1 && !isLoop && `×${attempts}`, standing.time(node)].filter(Boolean).join(" "),
    width - 5,
  );
  if (figures) canvas.write(x + width - 4 - widthOf(figures), y + height - 1, ` ${figures} `, theme.fg.faint);
}
