import { printable, printableLine } from "../../base/printable.ts";

// Latin, Greek, Cyrillic, punctuation, arrows, box drawing and our own marks: one cell in every terminal.
const NARROW =
  "\\x20-\\x7e\\xa0-\\xac\\xae-\\u02ff\\u0386-\\u038a\\u0391-\\u03a1\\u03a3-\\u0482\\u2010-\\u2027\\u2039\\u203a\\u2190-\\u21ff\\u2500-\\u25fc\\u2713\\u2717\\u2750\\u276f\\u2800-\\u28ff\\ufffd";
// Kana, ideographs and Hangul syllables: two cells in every terminal.
const WIDE = "\\u3041-\\u3096\\u30a1-\\u30fa\\u4e00-\\u9fa5\\uac00-\\ud7a3";
// The punctuation and full-width forms that go with those. None joins a neighbour.
const WIDE_MARKS = "\\u3000-\\u3029\\uff01-\\uff60";
const SOLITARY = NARROW + WIDE + WIDE_MARKS;

const narrow = new RegExp(`^[${NARROW}]*$`);
const wide = new RegExp(`^[${WIDE}]$`);
// Stretches are capped because the segmenter's time grows with the square of its input.
const joinable = new RegExp(`([${SOLITARY}]?[^${SOLITARY}\\t\\n]{1,256})`, "u");

const KEPT_SEGMENTS = 4000;
const segments = new Map<string, string[]>();

let segmenter: Intl.Segmenter | undefined;
let measure: (cluster: string) => number = () => 2;

/** Loads the Unicode tables, which cost more than the whole first frame. Until then a doubtful cluster gets two cells. */
export async function loadWidths(): Promise<void> {
  measure = (await import("@earendil-works/pi-tui/dist/utils.js")).visibleWidth;
}

/** Splits plain text into what a person sees as characters. */
export function clusters(text: string): string[] {
  if (narrow.test(text)) return text.split("");
  const found: string[] = [];
  text.split(joinable).forEach((part, index) => {
    for (const cluster of index % 2 ? segmented(part) : part.split("")) found.push(cluster);
  });
  return found;
}

/** Goes through any text, made printable on one line: in stretches of a character a cell, and the clusters between. */
export function stretches(text: string, onNarrow: (text: string) => void, onCluster: (cluster: string) => void): void {
  if (narrow.test(text)) {
    onNarrow(text);
    return;
  }
  let stretch = "";
  for (const cluster of clusters(
    printable(text)
      .replace(/[\t\n]/g, " ")
      .toWellFormed(),
  )) {
    if (narrow.test(cluster)) stretch += cluster;
    else {
      onNarrow(stretch);
      onCluster(cluster);
      stretch = "";
    }
  }
  onNarrow(stretch);
}

/** The segmenter is slow to start on each text, and a draft's are asked for again at every key. */
function segmented(text: string): string[] {
  segmenter ??= new Intl.Segmenter();
  if (segments.size >= KEPT_SEGMENTS) segments.clear();
  const found = segments.get(text) ?? Array.from(segmenter.segment(text), ({ segment }) => segment);
  segments.set(text, found);
  return found;
}

/** One printable ASCII character, as most cells hold. */
function isAscii(text: string): boolean {
  return text.length === 1 && text >= " " && text <= "~";
}

/** Whether terminals may disagree on how many cells a cluster takes. */
export function isDoubtful(cluster: string): boolean {
  return !isAscii(cluster) && !narrow.test(cluster) && !wide.test(cluster);
}

/** The cells that plain text takes. */
export function widthOf(text: string): number {
  if (isAscii(text) || narrow.test(text)) return text.length;
  return wide.test(text) ? 2 : measure(text);
}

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

function isIdeograph(code: number): boolean {
  return code >= 0x4e00 && code <= 0x9fa5;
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
    else if (isIdeograph(code) && isIdeograph(text.charCodeAt(end + 1))) width = 2;
    else if (!isNarrow(code) || (end + 1 < text.length && !isNarrow(text.charCodeAt(end + 1)))) {
      const cluster = clusterAt(text, end);
      length = cluster.length;
      width = widthOf(cluster);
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
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(ahead).containing(0)?.segment ?? "";
}

/** The width of a tab that starts in this column. */
export function tabCells(column: number): number {
  return TAB_CELLS - (column % TAB_CELLS);
}

/** The most text worth trying in a row. Only characters without a width could make more fit. */
export function reachOf(room: number): number {
  return Math.max(1, room) * 4 + 32;
}

/** The text on one line of at most `room` cells, with an ellipsis in place of what is cut from its end or its start. */
export function clip(text: string, room: number, cut: "end" | "start" = "end"): string {
  const reach = reachOf(room);
  const line = printableLine((cut === "end" ? text.slice(0, reach) : text.slice(-reach)).toWellFormed());
  if (text.length <= reach && fit(line, 0, room).end === line.length) return line;
  if (room < 1) return "";
  if (cut === "end") return `${line.slice(0, fit(line, 0, room - 1).end)}…`;
  let start = 0;
  for (let over = widthOf(line) - room + 1; over > 0 && start < line.length; ) {
    const cluster = clusterAt(line, start);
    start += cluster.length;
    over -= widthOf(cluster);
  }
  return `…${line.slice(start)}`;
}
