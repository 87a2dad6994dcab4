// Latin, punctuation, arrows, box drawing and our own marks: one cell in every terminal.
const NARROW =
  "\\x20-\\x7e\\xa0-\\xac\\xae-\\u02ff\\u2010-\\u2027\\u2190-\\u21ff\\u2500-\\u25fc\\u2713\\u2717\\u276f\\u2800-\\u28ff\\ufffd";
// Kana, ideographs and Hangul syllables: two cells in every terminal.
const WIDE = "\\u3041-\\u3096\\u30a1-\\u30fa\\u4e00-\\u9fa5\\uac00-\\ud7a3";

const narrow = new RegExp(`^[${NARROW}]*$`);
const wide = new RegExp(`^[${WIDE}]$`);
// Stretches are capped because the segmenter's time grows with the square of its input.
const joinable = new RegExp(`([${NARROW}${WIDE}]?[^${NARROW}${WIDE}\\t\\n]{1,256})`, "u");

let segmenter: Intl.Segmenter | undefined;
let measure: (cluster: string) => number = () => 2;

/** Loads the Unicode tables, which cost more than the whole first frame. Until then a doubtful cluster gets two cells. */
export async function loadWidths(): Promise<void> {
  measure = (await import("@earendil-works/pi-tui/dist/utils.js")).visibleWidth;
}

/** Splits plain text into what a person sees as characters. */
export function clusters(text: string): string[] {
  if (narrow.test(text)) return text.split("");
  return text.split(joinable).flatMap((part, index) => {
    if (index % 2 === 0) return part.split("");
    segmenter ??= new Intl.Segmenter();
    return Array.from(segmenter.segment(part), ({ segment }) => segment);
  });
}

/** Whether terminals may disagree on how many cells a cluster takes. */
export function isDoubtful(cluster: string): boolean {
  return !narrow.test(cluster) && !wide.test(cluster);
}

/** The cells that plain text takes. */
export function widthOf(text: string): number {
  if (narrow.test(text)) return text.length;
  return wide.test(text) ? 2 : measure(text);
}

/** Plain text cut to `width` cells, with an ellipsis on the side that was cut. */
export function clip(text: string, width: number, side: "start" | "end" = "end"): string {
  if (widthOf(text) <= width) return text;
  if (width < 1) return "";
  const parts = side === "end" ? clusters(text) : clusters(text).reverse();
  let used = 1;
  const kept = parts.filter((cluster) => {
    used += widthOf(cluster);
    return used <= width;
  });
  return side === "end" ? `${kept.join("")}…` : `…${kept.reverse().join("")}`;
}
