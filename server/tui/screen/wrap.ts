import { printable } from "../../base/printable.ts";
import { clusters, widthOf } from "./width.ts";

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

export function showCluster(cluster: string): string {
  return cluster === "\t" ? "    " : printable(cluster);
}

export function rowText(row: WrappedRow): string {
  return row.glyphs.map(({ shown }) => shown).join("");
}

export function glyphsWidth(glyphs: readonly Glyph[]): number {
  return glyphs.reduce((sum, { width }) => sum + width, 0);
}

/** Breaks text into rows of at most `width` cells, after a space where there is one. Every character is kept. */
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
  for (const cluster of clusters(text)) {
    if (cluster === "\n") startRow(at + 1, false, []);
    else {
      const shown = show(cluster);
      const glyph = { at, shown, width: widthOf(shown) };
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

/** Prose as printable lines of at most `width` cells. */
export function wrap(text: string, width: number): string[] {
  return wrapRows(text, width).map(rowText);
}
