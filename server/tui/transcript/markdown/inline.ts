import { Lexer, type Links, Marked, type MarkedToken, type Token } from "marked";
import cjkFriendly from "marked-cjk-friendly";
import type { Style } from "../../theme.ts";
import { lazy } from "../lazy.ts";
import { combine, type Look, type Span } from "../row.ts";
import { type FormulaToken, formulaTokenizer, latex, mayHoldFormula } from "./formulas.ts";

const plain = new Marked(cjkFriendly()).defaults;
/** An extension slows the lexer down at every token, so only text that could hold a formula gets this one. */
const withFormulas = new Marked(cjkFriendly(), { extensions: [formulaTokenizer] }).defaults;

/** The lexer takes quadratic time on marks that never pair up. Real prose has far fewer in one part. */
const MOST_MARKS = 400;

const entities = lazy(() => import("entities/decode"));

/** The table of names is large and most replies use none, so it loads with the first that does. */
function decode(text: string, look: Look): string {
  return (/&#?\w+;/.test(text) && entities(look.onLoaded)?.decodeHTMLStrict(text)) || text;
}

/** An address that is safe to open, in the parser's own spelling: ASCII without control characters. */
function safeAddress(href: string): string | undefined {
  if (!/^(https?|mailto):/i.test(href) || !URL.canParse(href)) return undefined;
  const address = new URL(href).href;
  return /^[!-~]{1,2000}$/.test(address) ? address : undefined;
}

function linkSpans(label: Span[], shown: string, href: string, { theme, follows }: Look): Span[] {
  const address = safeAddress(href);
  const followed = follows?.(href);
  const link: Style = (text) => {
    const coloured = theme.fg.secondary(text);
    if (address) return `\x1b]8;;${address}\x1b\\${theme.underline(coloured)}\x1b]8;;\x1b\\`;
    return followed ? theme.underline(coloured) : coloured;
  };
  const spans = label.map(({ text, style }) => ({
    text,
    style: combine(link, style),
    link: followed ? href : address,
  }));
  // A label could pass for another address, and not every terminal opens links, so the target is always in sight.
  const bare = shown.replaceAll("`", "");
  const obvious = ["", bare, `mailto:${bare}`, `http://${bare}`].includes(href);
  return obvious || followed ? spans : [...spans, { text: ` (${href})`, style: theme.fg.faint }];
}

function formulaSpan({ raw, text }: FormulaToken, look: Look, style: Style | undefined): Span {
  const [line, ...more] = latex(look.onLoaded)?.typeset(text, false) ?? [];
  return { text: line === undefined || more.length ? raw : line, style };
}

function spansOf(tokens: Token[], look: Look, style: Style | undefined): Span[] {
  const { theme } = look;
  return (tokens as (MarkedToken | FormulaToken)[]).flatMap((token): Span | Span[] => {
    switch (token.type) {
      case "formula":
        return formulaSpan(token, look, style);
      case "strong":
        // Underscores around a word are more often a name, such as __init__, than emphasis.
        if (/^__\w+__$/.test(token.raw)) return { text: token.raw, style };
        return spansOf(token.tokens, look, combine(style, theme.bold));
      case "em":
        return spansOf(token.tokens, look, combine(style, theme.italic));
      case "del":
        // A single tilde means "about" or "home".
        if (!token.raw.startsWith("~~"))
          return [{ text: "~", style }, ...spansOf(token.tokens, look, style), { text: "~", style }];
        return spansOf(token.tokens, look, combine(style, theme.strike));
      case "codespan":
        return { text: token.text, style: combine(style, theme.fg.accent) };
      case "link":
      case "image":
        return linkSpans(spansOf(token.tokens, look, style), token.text, token.href, look);
      case "br":
        return { text: "\n" };
      case "escape":
        return { text: token.text, style };
      case "html":
        return { text: /^<br\s*\/?>$/i.test(token.raw) ? "\n" : token.raw, style };
      default:
        return { text: decode(token.raw, look), style };
    }
  });
}

export function inlineSpans(text: string, links: Links, look: Look, style?: Style): Span[] {
  const marks = text.match(/[*_~`[<&\\@$]|:\/\/|www\./g)?.length ?? 0;
  if (marks === 0 || marks > MOST_MARKS) return [{ text, style }];
  const lexer = new Lexer(mayHoldFormula(text) ? withFormulas : plain);
  lexer.tokens.links = links;
  return spansOf(lexer.inlineTokens(text), look, style);
}

/** The lexer's patterns are compiled as they are first met, and again when next met. No frame should wait for that. */
export function warmUp(): void {
  for (const text of ["a **b** `c`", "a **b** `c`"]) new Lexer(plain).inlineTokens(text);
}

/** Text that stops in mid-sentence, with its open marks closed, so that it looks now as it will once they are. */
export function closeMarks(source: string): string {
  const text = source.replace(/\[([^[\]\n]*)\]\([^)\s]*$/, "[$1]()").replace(/[\\\ud800-\udbff]$/, "");
  const open: string[] = [];
  let inCode = "";
  for (const { 0: mark, index } of text.matchAll(/\\.|\$[^\s$`][^$`\n]*\$|`+|\*+|~~/g)) {
    const [before = " ", after] = [text[index - 1], text[index + mark.length]];
    if (inCode) inCode = mark === inCode ? "" : inCode;
    else if (mark[0] === "\\" || mark[0] === "$") continue;
    else if (mark === open.at(-1) && /\S/.test(before)) open.pop();
    else if (after === undefined) return text.slice(0, index).trimEnd() + open.reverse().join("");
    else if (mark[0] === "`") inCode = mark;
    else if (/\S/.test(after) && /[^\w/.]/.test(before)) open.push(mark);
  }
  return text.trimEnd() + inCode + open.reverse().join("");
}
