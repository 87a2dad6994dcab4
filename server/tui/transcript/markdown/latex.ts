import { renderLatex } from "@earendil-works/pi-tui/dist/latex.js";
import { cellsOf, spaces } from "../cells.ts";
import { inTime } from "./in-time.ts";

/** Nothing this short can take long, and the guard costs more than such a formula does. */
const SURELY_QUICK = 300;
const LIMIT_MS = 200;
/** The renderer uses private characters as its own marks, and looks commands up in plain objects. */
const MISREAD = /\p{Co}|\\(constructor|to(Locale)?String|valueOf|hasOwnProperty|isPrototypeOf|propertyIsEnumerable)/u;
const ALIGNED = /^\\begin\{(aligned|align\*?|split)\}((?:(?!\\begin)[\s\S])*)\\end\{\1\}$/;

/** Spells what models often write in a way that the renderer knows. */
function respelt(source: string): string {
  return source
    .replace(/\^(?:\\circ\b|\{\\circ\})/g, "°")
    .replace(/\\tag\{([^{}]*)\}/g, "\\quad($1)")
    .replace(/\\label\{[^{}]*\}|\\(?:nonumber|notag)\b/g, "")
    .replaceAll("\\text{else}", "\\text{otherwise}")
    .trim();
}

function linesOf(source: string, display: boolean): string[] | undefined {
  const text = renderLatex(source, { display });
  // A mark that is left over stands for something that was not drawn.
  return text === undefined || /[\p{Co}\0]/u.test(text) ? undefined : text.split("\n");
}

export function widest(lines: string[]): number {
  return Math.max(...lines.map(cellsOf));
}

/** The renderer sets such equations flush left. This lines them up at their first `&`. */
function aligned(body: string): string[] | undefined {
  const rows: { lines: string[]; before: number }[] = [];
  for (const row of body.split(/\\\\(?:\[[^\]\n]*\])?/)) {
    const [left = "", ...others] = row.split(/(?<!\\)&/);
    const right = others.join(" ");
    const lines = linesOf(left + right, true);
    if (!lines) return undefined;
    if (row.trim()) rows.push({ lines, before: widest(lines) - widest(linesOf(right, true) ?? lines) });
  }
  const column = Math.max(...rows.map(({ before }) => before));
  const air = rows.some(({ lines }) => lines.length > 1) ? [""] : [];
  return rows.flatMap(({ lines, before }, index) => [
    ...(index ? air : []),
    ...lines.map((line) => spaces(column - before) + line),
  ]);
}

/** A formula as lines of text. Undefined if any of it is not understood. */
export function typeset(written: string, display: boolean): string[] | undefined {
  if (MISREAD.test(written)) return undefined;
  const source = respelt(written);
  const render = (): string[] | undefined => {
    const body = display ? ALIGNED.exec(source)?.[2] : undefined;
    return body === undefined ? linesOf(source, display) : aligned(body);
  };
  const lines = source.length < SURELY_QUICK ? render() : inTime(LIMIT_MS, render);
  return lines?.some((line) => line.trim()) ? lines : undefined;
}
