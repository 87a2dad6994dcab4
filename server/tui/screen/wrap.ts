import { printable } from "../../base/printable.ts";
import { clusterAt, clusters, fit, reachOf, widthOf } from "./width.ts";

/** One cluster of the source, at offset `at`, as it is drawn. */
export interface Glyph {
  at: number;
  shown: string;
  width: number;
}

export interface WrappedRow {
  /** Offsets in the source. `end` is before any line break. */
  start: number;
  end: number;
  /** Whether it carries on the line of the row above. */
  continues: boolean;
  glyphs: Glyph[];
}

/** A line break at the very end starts no line. */
export function countLines(text: string): number {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

export function showCluster(cluster: string): string {
  return cluster === "\t" ? "    " : printable(cluster);
}

export function rowText(row: WrappedRow): string {
  return row.glyphs.map(({ shown }) => shown).join("");
}

export function glyphsWidth(glyphs: readonly Glyph[]): number {
  return glyphs.reduce((sum, { width }) => sum + width, 0);
}

/** Rows for text that is edited or vouched for. Unlike in `breakAt`, every character keeps a cell, so a caret can reach it. */
export function wrapRows(text: string, width: number, show: (cluster: string) => string = showCluster): WrappedRow[] {
  let row: WrappedRow = { start: 0, end: 0, continues: false, glyphs: [] };
  const rows = [row];
  let at = 0;
  let used = 0;
  const startRow = (start: number, continues: boolean, glyphs: Glyph[]): void => {
    row = { start, end: start, continues, glyphs };
    rows.push(row);
    used = glyphsWidth(glyphs);
  };
  // A long text is made of few different characters.
  const looks = new Map<string, Omit<Glyph, "at">>();
  const lookOf = (cluster: string): Omit<Glyph, "at"> => {
    const shown = show(cluster);
    const look = { shown, width: widthOf(shown) };
    looks.set(cluster, look);
    return look;
  };
  for (const cluster of clusters(text)) {
    if (cluster === "\n") startRow(at + 1, false, []);
    else {
      const look = looks.get(cluster) ?? lookOf(cluster);
      const glyph = { at, shown: look.shown, width: look.width };
      while (used > 0 && used + glyph.width > width) {
        const afterSpace = row.glyphs.findLastIndex((earlier) => earlier.shown === " ") + 1;
        const carried = afterSpace > 0 ? row.glyphs.splice(afterSpace) : [];
        row.end = carried[0]?.at ?? at;
        startRow(row.end, true, carried);
      }
      row.glyphs.push(glyph);
      used += glyph.width;
    }
    at += cluster.length;
    row.end = at;
  }
  return rows;
}

/** Chinese and Japanese may break between any two characters, but not before closing or after opening punctuation. */
const UNSPACED = /[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]/;
const CLOSING = /[，。、；：！？）》」』】”’,.;:!?)]/;
const OPENING = /[（《「『【“‘(]/;

/**
 * Where the row of a line that begins at `start` ends, and where the next begins. The spaces between the two are not
 * drawn. A row is empty if its one character is wider than `room`.
 */
export function breakAt(line: string, start: number, room: number): [end: number, next: number] {
  const limit = fit(line, start, room, reachOf(room)).end;
  if (limit === line.length) return [limit, limit];
  if (limit === start) return [start, start + clusterAt(line, start).length];
  // Moving a very long word down would leave this row nearly empty, and it would still have to be cut.
  const earliest = Math.max(start + 1, limit - (Math.max(room, 40) >> 1));
  for (let at = limit; at >= earliest; at--) {
    const [before, after] = [line.charAt(at - 1), line.charAt(at)];
    if (after === " ") {
      let next = at + 1;
      while (line[next] === " ") next++;
      return [at, next];
    }
    const mayBreak =
      after > "\u2fff" ? UNSPACED.test(after) : before > "\u2fff" && UNSPACED.test(before) && /\w/.test(after);
    if (mayBreak && before !== " " && !CLOSING.test(after) && !OPENING.test(before)) return [at, at];
  }
  return [limit, limit];
}

/** Prose as printable lines of at most `width` cells. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const line of printable(text).replaceAll("\t", "    ").split("\n")) {
    let start = 0;
    do {
      const [end, next] = breakAt(line, start, width);
      lines.push(line.slice(start, end > start ? end : next));
      start = next;
    } while (start < line.length);
  }
  return lines;
}
