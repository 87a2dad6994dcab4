import { cutLine } from "../cap.ts";

const MAX_WANTED_LINES = 30;
const MAX_LINE_CHARS = 300;
const STEM_CHARS = 4;
// A word on more lines than this says nothing about where the text belongs.
const MAX_LINES_PER_WORD = 1000;

/** The numbered lines of `text` that share the most words with `wanted`, rare words counting for more. */
export function nearestLines(text: string, wanted: string): string | undefined {
  // A misspelt name shares no word with the right one, but mostly its start.
  return nearestBy(text, wanted, MAX_LINE_CHARS) ?? nearestBy(text, wanted, STEM_CHARS);
}

function nearestBy(text: string, wanted: string, wordChars: number): string | undefined {
  const stemsOf = (line: string): string[] => [...new Set(wordsOf(line).map((word) => word.slice(0, wordChars)))];
  const lines = text.split(/\r?\n/);
  const wantedWords = wanted.trimEnd().split("\n", MAX_WANTED_LINES).map(stemsOf);
  const places = new Map(wantedWords.flat().map((word): [string, number[]] => [word, []]));
  // Taking a line apart is slow, so that is done only if it may hold a word that still counts.
  const anyWord = (): RegExp => new RegExp([...places.keys()].join("|") || "(?!)");
  let counting = anyWord();
  lines.forEach((line, index) => {
    if (!counting.test(line.slice(0, MAX_LINE_CHARS).toLowerCase())) return;
    for (const word of wordsOf(line)) {
      const stem = word.slice(0, wordChars);
      const found = places.get(stem);
      if (!found || found.at(-1) === index || found.push(index) <= MAX_LINES_PER_WORD) continue;
      places.delete(stem);
      counting = anyWord();
    }
  });

  const scores = new Map<number, number>();
  wantedWords.forEach((words, offset) => {
    for (const found of words.map((word) => places.get(word) ?? [])) {
      for (const index of found) scores.set(index - offset, (scores.get(index - offset) ?? 0) + 1 / found.length);
    }
  });
  const [best] = [...scores].sort(([, a], [, b]) => b - a);
  if (!best) return undefined;
  const first = Math.max(0, best[0] - 1);
  return lines
    .slice(first, best[0] + wantedWords.length + 1)
    .map((line, index) => `${first + index + 1}|${cutLine(line, MAX_LINE_CHARS)}`)
    .join("\n");
}

function wordsOf(line: string): string[] {
  return (
    line
      .slice(0, MAX_LINE_CHARS)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}
