import type { Role } from "../theme.ts";
import { transcript } from "../words/transcript.ts";
import { continuing, type Look, MARGIN, MEASURE, type Part, type Row } from "./row.ts";
import { indentBy, wrap } from "./wrap.ts";

/** A line longer than this is laid out in pieces, none over twice as long. */
export const PIECE_LENGTH = 2000;

export function duration(ms: number): string {
  const { time } = transcript;
  if (ms < 10_000) return time.seconds((ms / 1000).toFixed(1));
  // Whole seconds, as on the status bar's clock.
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${time.hours(Math.floor(minutes / 60))} ${time.minutes(minutes % 60)}`;
  return minutes ? `${time.minutes(minutes)} ${time.seconds(seconds % 60)}` : time.seconds(seconds);
}

/** A few words of our own under a block. */
export function note(text: string, role: Role, margin: number = MARGIN): Part {
  return ({ width, theme }: Look): Row[] =>
    wrap([{ text, style: theme.fg[role] }], Math.min(width, MEASURE), indentBy(margin));
}

/**
 * Where the line at `start` ends, past its line break, or where to cut it if it is very long: after a sentence if
 * possible. More text never moves the answer. Undefined if the text runs out first.
 */
export function pieceEnd(text: string, start: number): number | undefined {
  const ahead = text.slice(start, start + 2 * PIECE_LENGTH);
  const newline = ahead.indexOf("\n") + 1;
  if (newline && newline <= PIECE_LENGTH) return start + newline;
  const late = PIECE_LENGTH * 1.5;
  const sentence = /\n|[.!?] (?=\S)|。(?=\S)/.exec(ahead.slice(PIECE_LENGTH, late));
  if (sentence) return start + PIECE_LENGTH + sentence.index + sentence[0].length;
  const word = /\n| (?=\S)/.exec(ahead.slice(late));
  if (word) return start + late + word.index + 1;
  if (ahead.length < 2 * PIECE_LENGTH) return undefined;
  return start + ahead.length - (/[\r\ud800-\udbff]$/.test(ahead) ? 1 : 0);
}

/** Cuts text of any size into parts, between lines where it can. `layout` gets each one's text and its place. */
export function textParts(text: string, layout: (piece: string, look: Look, index: number) => Row[]): Part[] {
  const parts: Part[] = [];
  for (let start = 0; start < text.length; ) {
    const lines = text.slice(start, start + PIECE_LENGTH).lastIndexOf("\n") + 1;
    const fits = text.length - start <= PIECE_LENGTH;
    const end = fits ? text.length : lines ? start + lines : (pieceEnd(text, start) ?? text.length);
    const [from, index] = [start, parts.length];
    parts.push((look) => {
      const rows = layout(text.slice(from, end).replace(/\r?\n$/, ""), look, index);
      return continuing(rows, from > 0 && text[from - 1] !== "\n");
    });
    start = end;
  }
  return parts;
}
