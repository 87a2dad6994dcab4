import type { Piece, Row } from "./frame.ts";
import { applySgr, type Pen, penOf, SGR } from "./pen.ts";
import { isDoubtful, stretches, widthOf } from "./width.ts";

/** Cells side by side that one pen draws. */
export interface Run {
  /** `blank` has no text and shows only a background. `narrow` has a character a cell. The others are one cluster. */
  kind: "blank" | "narrow" | "wide" | "doubtful";
  text: string;
  width: number;
  pen: Pen;
}

// The only sequences that mean anything in a frame. Even these are parsed and written anew, never passed on.
// Many spaces are taken apart too, since erasing them is shorter than writing them.
const MARKUP = new RegExp(`${SGR}|\\x1b\\]8;[^;\\x00-\\x1f]*;([^\\x00-\\x1f\\x7f-\\x9f]*)(?:\\x07|\\x1b\\\\)|( {8,})`);

/** About a screenful of different pieces. */
const KEPT_PIECES = 300;

/** By text. Most pieces of a row that has changed or moved were drawn a moment ago. */
const kept = new Map<string, { style: Piece["style"]; ground: Pen; width: number; runs: Run[] }>();

export function spaces(width: number, pen: Pen): Run {
  const isBlank = pen.marks === 0 && !pen.link;
  return { kind: isBlank ? "blank" : "narrow", text: isBlank ? "" : " ".repeat(width), width, pen };
}

function runsOf({ text, style }: Piece, width: number, ground: Pen): Run[] {
  const runs: Run[] = [];
  const base = style ? penOf(style, ground) : ground;
  let pen = base;
  let room = width;
  const addNarrow = (part: string): void => {
    const taken = Math.min(room, part.length);
    if (taken > 0) runs.push({ kind: "narrow", text: part.slice(0, taken), width: taken, pen });
    room -= taken;
  };
  const addSpaces = (count: number, own: Pen): void => {
    const taken = Math.min(room, count);
    if (taken > 0) runs.push(spaces(taken, own));
    room -= taken;
  };
  const addCluster = (cluster: string): void => {
    const taken = widthOf(cluster);
    if (taken > room) addSpaces(room, base);
    else if (taken > 0) {
      runs.push({ kind: isDoubtful(cluster) ? "doubtful" : "wide", text: cluster, width: taken, pen });
      room -= taken;
    }
  };
  const parts: (string | undefined)[] = text.split(MARKUP);
  for (let index = 0; index < parts.length && room > 0; index += 4) {
    const part = parts[index];
    const code = parts[index + 1];
    const link = parts[index + 2];
    if (part) stretches(part, addNarrow, addCluster);
    if (code !== undefined) pen = applySgr(pen, code, base);
    else if (link !== undefined) pen = { ...pen, link };
    else addSpaces(parts[index + 3]?.length ?? 0, pen);
  }
  addSpaces(room, base);
  return runs;
}

function recentRunsOf(piece: Piece, width: number, ground: Pen): Run[] {
  const { text, style } = piece;
  if (!text && !style) return [spaces(width, ground)];
  const known = kept.get(text);
  if (known?.width === width && known.style === style && known.ground === ground) return known.runs;
  const runs = runsOf(piece, width, ground);
  if (kept.size >= KEPT_PIECES) kept.clear();
  kept.set(text, { style, ground, width, runs });
  return runs;
}

/** Exactly `width` cells. This is the last line of defence: no control character survives it. */
export function toRuns(row: Row, width: number, ground: Pen): Run[] {
  const runs: Run[] = [];
  let room = width;
  for (const piece of row) {
    const taken = Math.min(room, Math.ceil(piece.width));
    if (!(taken > 0)) continue;
    runs.push(...recentRunsOf(piece, taken, ground));
    room -= taken;
  }
  if (room > 0) runs.push(spaces(room, ground));
  return runs;
}
