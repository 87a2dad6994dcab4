import { IcodeError } from "../../base/problem.ts";
import { toBytes } from "./bytes.ts";
import { rewrite, toLf, usualEnding } from "./endings.ts";

/** A difference that matching overlooks: each match of `pattern` is read as the one character that `as` gives. */
interface Fold {
  pattern: RegExp;
  as(found: string): string;
}

const SINGLE_QUOTES = [toBytes("‘"), toBytes("’")];
const DOUBLE_QUOTES = [toBytes("“"), toBytes("”")];

const ENDINGS: Fold = { pattern: /\r\n/g, as: (): string => "\n" };
const LOOSE: Fold = {
  // The look-behind keeps a long run of spaces from being tried once for each of them.
  pattern: new RegExp(["(?<![ \t])[ \t]+\r?\n", "\r\n", ...SINGLE_QUOTES, ...DOUBLE_QUOTES].join("|"), "g"),
  as: (found): string => (found.endsWith("\n") ? "\n" : SINGLE_QUOTES.includes(found) ? "'" : '"'),
};

// From the strictest reading to the loosest. `tabWidth` reads the model's indenting spaces as the file's tabs.
const READINGS: readonly { fold: Fold; tabWidth?: number }[] = [
  { fold: ENDINGS },
  { fold: LOOSE },
  ...[4, 2, 8].map((tabWidth) => ({ fold: LOOSE, tabWidth })),
];

/** All three texts are byte strings. Undefined if `oldText` is nowhere to be found. */
export function replaceText(file: string, oldText: string, newText: string, all: boolean): string | undefined {
  for (const { fold, tabWidth } of READINGS) {
    if (tabWidth && !file.includes("\t")) break;
    const [before, after] = [withTabs(toLf(oldText), tabWidth), withTabs(toLf(newText), tabWidth)];
    const starts = (start: number): boolean => !(tabWidth && before.startsWith("\t") && file[start - 1] === "\t");
    const spans = findSpans(file, before, fold, all).filter(([start]) => starts(start));
    if (spans.length === 0) continue;
    if (spans.length > 1 && !all) throw ambiguous(file, spans);

    const fileEnding = usualEnding(file);
    let result = "";
    let done = 0;
    for (const [start, end] of spans) {
      const real = file.slice(start, end);
      result +=
        file.slice(done, start) + rewrite(real, before, after, real.includes("\n") ? usualEnding(real) : fileEnding);
      done = end;
    }
    return result + file.slice(done);
  }
  return undefined;
}

function withTabs(text: string, width: number | undefined): string {
  if (!width) return text;
  return text.replace(/^ +/gm, ({ length }) => "\t".repeat(Math.floor(length / width)) + " ".repeat(length % width));
}

type Span = readonly [start: number, end: number];

/** Matches that overlap are ambiguous too, so they are looked for unless all are to be replaced. */
function findSpans(file: string, wanted: string, fold: Fold, all: boolean): Span[] {
  // Line endings make no difference to a match within one line.
  const folded = fold === ENDINGS && !/[\r\n]/.test(wanted) ? "" : file;
  const [haystack, needle] = [folded.replace(fold.pattern, fold.as) || file, wanted.replace(fold.pattern, fold.as)];
  const [realStart, realEnd] = [unfolder(folded, fold), unfolder(folded, fold)];
  const spans: Span[] = [];
  for (let at = haystack.indexOf(needle); at >= 0; ) {
    spans.push([realStart(at), realEnd(at + needle.length)]);
    at = haystack.indexOf(needle, at + (all || spans.length > 1 ? needle.length : 1));
  }
  return spans;
}

/** Turns offsets in the folded text, asked for in rising order, into offsets in `file`. */
function unfolder(file: string, fold: Fold): (offset: number) => number {
  const folds = file.matchAll(fold.pattern);
  let next = folds.next().value;
  let shift = 0;
  return (offset): number => {
    for (; next && next.index - shift < offset; next = folds.next().value) shift += next[0].length - 1;
    return offset + shift;
  };
}

function ambiguous(file: string, spans: readonly Span[]): IcodeError {
  const lines = spans.slice(0, 5).map(([start]) => file.slice(0, start).split("\n").length);
  return new IcodeError(
    "ambiguous_edit",
    `old_string matches ${spans.length} places (lines ${lines.join(", ")}${spans.length > lines.length ? ", …" : ""}). ` +
      "Add neighbouring lines to make it unique, or set replace_all.",
  );
}
