import { diffArrays } from "diff";

/** Offsets in a line. */
export type Range = [from: number, to: number];

/** Together these bound the work for one run of changed lines, whatever it holds. */
const MOST = { lines: 100, lineLength: 600, edits: 40, linesAhead: 8 };
/** Lines with less than this share in common were rewritten, and marking most of their words would say nothing. */
const LEAST_LIKENESS = 0.4;

function wordsOf(line: string): string[] {
  if (line.length > MOST.lineLength) return [];
  return line.match(/\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}_])+|\s+|[!-~]|[^\p{L}\p{N}\s!-~]+/gu) ?? [];
}

/** The share of two lines' characters, spaces aside, that are in words which both have. */
function likeness(a: string[], b: string[]): number {
  const unused = new Map<string, number>();
  let [shared, total] = [0, 0];
  for (const word of a) {
    unused.set(word, (unused.get(word) ?? 0) + 1);
    total += word.trim().length;
  }
  for (const word of b) {
    const left = unused.get(word) ?? 0;
    if (left) shared += 2 * word.trim().length;
    unused.set(word, Math.max(0, left - 1));
    total += word.trim().length;
  }
  return total && shared / total;
}

/** Spaces are marked only where they are the whole change. */
function trimmed(line: string, [from, to]: Range): Range {
  const text = line.slice(from, to);
  return text.trim() ? [to - text.trimStart().length, from + text.trimEnd().length] : [from, to];
}

function compare(before: string[], after: string[]): [removed: Range[], added: Range[]] {
  const sides = [before, after].map((words) => ({ line: words.join(""), at: 0, ranges: [] as Range[] }));
  for (const { added, removed, value } of diffArrays(before, after, { maxEditLength: MOST.edits }) ?? []) {
    const { length } = value.join("");
    sides.forEach((side, isNew) => {
      if (isNew ? removed : added) return;
      const [from, last] = [side.at, side.ranges.at(-1)];
      side.at += length;
      if (!added && !removed) return;
      // Changed words with only a space between them read as one change.
      if (last && !side.line.slice(last[1], from).trim()) last[1] = side.at;
      else side.ranges.push([from, side.at]);
    });
  }
  const [removed = [], added = []] = sides.map(({ line, ranges }) => ranges.map((range) => trimmed(line, range)));
  return [removed, added];
}

/** What changed within each of some removed lines and the added ones that follow them, in that order. */
export function changedWords(removed: string[], added: string[]): (Range[] | undefined)[] {
  const ranges: Range[][] = [];
  const candidates = added.slice(0, MOST.lines).map(wordsOf);
  let next = 0;
  removed.slice(0, MOST.lines).forEach((line, index) => {
    const words = wordsOf(line);
    const scores = candidates.slice(next, next + MOST.linesAhead).map((other) => likeness(words, other));
    // A near line that is like enough wins, since passing it over would leave it without a partner.
    const best = Math.max(...scores);
    const offset = scores.findIndex((score) => score >= Math.max(LEAST_LIKENESS, best - 0.15));
    if (offset < 0) return;
    next += offset + 1;
    [ranges[index], ranges[removed.length + next - 1]] = compare(words, candidates[next - 1] ?? []);
  });
  return ranges;
}
