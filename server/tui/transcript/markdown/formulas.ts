import type { TokenizerExtension } from "marked";
import { lazy } from "../lazy.ts";

export const latex = lazy(() => import("./latex.ts"));

export interface FormulaToken {
  type: "formula";
  raw: string;
  text: string;
}

/** As in Pandoc, a dollar has no space on its inner side. Before a word or a bracket it begins a price or a variable. */
const INLINE =
  /^(?:\$\$(?<double>(?:\\.|[^\\$`])+)\$\$|\$(?<single>(?=\S)(?:\\.|[^\\$`\n])+)(?<=\S)\$(?![\w{($])|\\\((?<round>[^`\n]+?)\\\)|\\\[(?<square>[^`]+?)\\\])/s;

/** A quick look for a mark that could close a formula. */
export function mayHoldFormula(text: string): boolean {
  return /\S\$(?![\w{(])|\$\$|\\[)\]]/.test(text);
}

/** Whether text holds something that only a formula would. */
function hasNotation(text: string): boolean {
  return /\\[a-zA-Z]|[=^+<>]|_[{\w]\b|_\{/.test(text);
}

/** Whether what lies between two dollars is a formula, and not the words between two prices or variables. */
function betweenDollars(text: string): boolean {
  if (/\\[a-zA-Z]{2}/.test(text)) return !/^[A-Z]{3}|^env:/.test(text);
  const variable = /^(?:[A-Z]{4}|[A-Z]{2,}_|[a-z]{4,}(?![a-z(^_])|\{\w\w|[?#@!*])/;
  const words = /(?:^|\s)[a-z]{3,}(?:\s|$)|\s(?:or|to|is|in|of|vs)\s|[\u3000-\u9fff\uff00-\uffef]/;
  return !variable.test(text) && !words.test(text) && !/[-,/:;=("~.]$/.test(text);
}

/** Finds formulas before Markdown takes their `*`, `_` and `\` for its own. */
export const formulaTokenizer: TokenizerExtension = {
  name: "formula",
  level: "inline",
  start: (text) => /\$|\\[([]/.exec(text)?.index,
  tokenizer(text, earlier): FormulaToken | undefined {
    const match = INLINE.exec(text);
    if (!match) return undefined;
    const { double, single, round, square } = match.groups ?? {};
    const dollars = double ?? single;
    if (dollars !== undefined && (/[\w$]$/.test(earlier.at(-1)?.raw.slice(-1) ?? "") || !betweenDollars(dollars)))
      return undefined;
    // Without notation, these are the escaped brackets of something like a citation.
    if (square !== undefined && !hasNotation(square)) return undefined;
    return { type: "formula", raw: match[0], text: dollars ?? round ?? square ?? "" };
  },
};

/** The mark that ends the display formula which this line begins, if it begins one. */
export function displayCloser(line: string): string | undefined {
  const [, opener, rest = ""] = /^ {0,3}(\$\$|\\\[)(.*)/.exec(line) ?? [];
  if (!opener) return undefined;
  const closer = opener === "$$" ? "$$" : "\\]";
  const end = rest.indexOf(closer);
  if (end < 0) return !rest.trim() || hasNotation(rest) ? closer : undefined;
  const alone = /^[\s.,;，。]*$/.test(rest.slice(end + closer.length));
  return alone && (opener === "$$" || hasNotation(rest)) ? closer : undefined;
}
