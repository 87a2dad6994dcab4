import { getGraphemeSegmenter, visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";

const TAB_CELLS = 4;
/** Longer than any real cluster. It keeps a pile of combining marks from costing more than its length. */
const LONGEST_CLUSTER = 64;

/** Common characters that never join a neighbour of their own kind. The segmenter is far slower. */
const APART =
  /^[ -~\u0370-\u0482\u2010-\u2027\u2190-\u2bff\u3000-\u3029\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uff01-\uff60]+$/;

/** Latin letters, dashes and quotes: one cell each, and never the tail of a cluster. */
function isNarrow(code: number): boolean {
  return (code < 0x300 && code !== 0xad) || (code >= 0x2010 && code <= 0x2027);
}

/** How far whole characters reach from `start` within `room` cells and about `reach` units, and the cells they take. */
export function fit(
  text: string,
  start: number,
  room: number,
  reach: number = text.length,
): { end: number; cells: number } {
  let end = start;
  let cells = 0;
  while (end < text.length && end - start < reach) {
    const code = text.charCodeAt(end);
    let length = 1;
    let width = 1;
    if (code === 9) width = tabCells(cells);
    else if (!isNarrow(code) || (end + 1 < text.length && !isNarrow(text.charCodeAt(end + 1)))) {
      const cluster = clusterAt(text, end);
      length = cluster.length;
      width = visibleWidth(cluster);
    }
    if (cells + width > room) break;
    cells += width;
    end += length;
  }
  return { end, cells };
}

export function clusterAt(text: string, index: number): string {
  if (APART.test(text.slice(index, index + 2))) return text.charAt(index);
  const ahead = text.slice(index, index + LONGEST_CLUSTER);
  return getGraphemeSegmenter().segment(ahead).containing(0)?.segment ?? "";
}

export function cellsOf(text: string): number {
  return fit(text, 0, Number.POSITIVE_INFINITY).cells;
}

/** The width of a tab that starts in this column. */
export function tabCells(column: number): number {
  return TAB_CELLS - (column % TAB_CELLS);
}

export function spaces(count: number): string {
  return " ".repeat(Math.max(0, count));
}
