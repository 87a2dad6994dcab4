import type { DiffView } from "../../tools/result.ts";
import type { Piece } from "../screen/frame.ts";
import type { Theme } from "../theme.ts";
import { reading } from "../words/reading.ts";
import { spaces } from "./cells.ts";
import { changedWords, type Range } from "./changed-words.ts";
import { CodeLine } from "./highlight.ts";
import { filled, type Look, ornament, type Part, paint, type Row, restyled } from "./row.ts";
import { note } from "./text.ts";
import { wrap } from "./wrap.ts";

/** With less room than this for the code, the line numbers go. */
const LEAST_CODE_CELLS = 12;

type Changes = () => Range[] | undefined;

/** For each line, the way to its changed words. A run of changed lines is compared when one of them is first drawn. */
function changesIn(lines: string[]): Changes[] {
  const changes: Changes[] = [];
  const signs = lines.map((line) => line[0] || " ").join("");
  for (const { 0: run, 1: removed = "", index: start } of signs.matchAll(/(-+)\+*/g)) {
    const middle = start + removed.length;
    const texts = (from: number, to: number): string[] => lines.slice(from, to).map((line) => line.slice(1));
    let ranges: (Range[] | undefined)[] | undefined;
    for (let offset = 0; offset < run.length; offset++) {
      changes[start + offset] = (): Range[] | undefined => {
        ranges ??= changedWords(texts(start, middle), texts(middle, start + run.length));
        return ranges[offset];
      };
    }
  }
  return changes;
}

function linePart(sign: string, number: string, code: CodeLine, changes: Changes | undefined, margin: number): Part {
  return (look: Look): Row[] => {
    const { fg, bg } = look.theme;
    const [colour, fill] =
      sign === "+" ? [fg.success, bg.addedLine] : sign === "-" ? [fg.error, bg.removedLine] : [fg.faint, bg.surface];
    const label = look.width - margin - number.length - 4 < LEAST_CODE_CELLS ? "" : ` ${number} `;
    const lead = (text: string): string => spaces(margin) + fill(colour(`${text} `));
    const gutter = {
      first: lead(label + sign),
      rest: lead((label && "↪ ".padStart(label.length)) + sign),
      cells: margin + label.length + 2,
    };
    let spans = code.spans(look);
    for (const range of changes?.() ?? [])
      spans = restyled(spans, ...range, sign === "+" ? bg.addedWord : bg.removedWord);
    return filled(wrap(spans, look.width - 1, gutter), fill, look.width);
  };
}

/** A part for each line, numbered as in the new file, or the old for one that was removed. */
export function diffParts(diff: DiffView, margin: number, longestLine = Number.POSITIVE_INFINITY): Part[] {
  const language = diff.path.split(/[./\\]/).at(-1) ?? "";
  const last = diff.hunks.at(-1);
  const digits = last ? String(Math.max(last.oldStart, last.newStart) + last.lines.length - 1).length : 0;
  const skipped: Part = ({ theme, width }: Look): Row[] => [
    ornament(
      spaces(margin) +
        theme.bg.surface(
          theme.fg.faint(
            "⋮"
              .padStart(digits + 1)
              .padEnd(width - margin)
              .slice(0, width - margin),
          ),
        ),
    ),
  ];
  const parts: Part[] = [];
  for (const hunk of diff.hunks) {
    if (parts.length) parts.push(skipped);
    let { oldStart: oldNumber, newStart: newNumber } = hunk;
    let oldCode: CodeLine | undefined;
    let newCode: CodeLine | undefined;
    const changes = changesIn(hunk.lines);
    for (const [index, line] of hunk.lines.entries()) {
      const sign = line[0] === "+" || line[0] === "-" ? line[0] : " ";
      const text = line.length > longestLine ? `${line.slice(1, longestLine)}…` : line.slice(1);
      const code = new CodeLine(text, language, sign === "-" ? oldCode : newCode);
      parts.push(
        linePart(sign, String(sign === "-" ? oldNumber : newNumber).padStart(digits), code, changes[index], margin),
      );
      if (sign !== "+") [oldCode, oldNumber] = [code, oldNumber + 1];
      if (sign !== "-") [newCode, newNumber] = [code, newNumber + 1];
    }
  }
  if (diff.omitted) parts.push((look) => note(reading.omitted(diff.omitted), "faint", margin)(look));
  return parts;
}

function ignore(): void {}

/** The way to draw each line, wrapped if it is long. If its language has yet to load, `onLoaded` says when to ask again. */
export function diffStretches(
  diff: DiffView,
  width: number,
  theme: Theme,
  onLoaded: () => void = ignore,
): (() => Piece[][])[] {
  return diffParts(diff, 0).map(
    (part) => (): Piece[][] => part({ width, theme, onLoaded }).map((row) => [{ text: paint(row), width }]),
  );
}
