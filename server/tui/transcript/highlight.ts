import { setImmediate as nextTurn } from "node:timers/promises";
import type { HighlightResult } from "highlight.js";
import { letKeysIn, paced } from "../../base/paced.ts";
import type { Role, Theme } from "../theme.ts";
import { languages } from "./languages.ts";
import { lazy } from "./lazy.ts";
import type { Look, Span } from "./row.ts";

type Highlighter = (code: string) => HighlightResult;

/** Some grammars take quadratic time on a line, and lines this long are data or minified anyway. */
const LONGEST_LINE = 500;
const LONGEST_CONTEXT = 1500;
/**
 * Showing a line must not need all the lines above it. So after `usual` lines, highlighting starts afresh where the
 * code is plainly back at its top level, and after `most` wherever it is.
 */
const RUN = { usual: 200, most: 1000 };
/** More lines than this above the one to be drawn are read between frames. */
const MOST_UNREAD = 50;
/** A grammar's patterns are compiled as they are first met, and again when next met, which is too much for one frame. */
const WARM_UP = ["", "a", "b", "x = f(1, 'a'); // b", 'if (a < b) { g("c", `d`) } # e', "function f(a) { return [a] }"];

const highlighters = new Map(
  languages.flatMap(([names, grammar]) => {
    const highlighter = lazy(async (): Promise<Highlighter> => {
      const [{ default: core }, language] = await Promise.all([import("highlight.js/lib/core"), grammar()]);
      // An instance of its own keeps a language's colours from depending on which others have been loaded.
      const instance = core.newInstance();
      instance.registerLanguage("only", language.default);
      const highlight: Highlighter = (code) => instance.highlight(code, { language: "only", ignoreIllegals: true });
      for (const code of WARM_UP) await letKeysIn().then(() => highlight(code));
      return highlight;
    });
    return names.split(" ").map((name) => [name, highlighter] as const);
  }),
);

const scopes: [Role, string][] = [
  ["accent", "keyword doctag template-tag selector-tag name"],
  ["success", "string regexp addition code"],
  ["warning", "number literal symbol bullet variable template-variable"],
  ["secondary", "title section attr attribute selector-id selector-class selector-pseudo link"],
  ["primary", "type built_in"],
  ["faint", "comment quote"],
  ["muted", "meta"],
  ["error", "deletion"],
  ["foreground", "subst"],
];
const roles = new Map(scopes.flatMap(([role, names]) => names.split(" ").map((name) => [name, role] as const)));
const escapes: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

/** The spans of the last line in highlight.js's HTML. */
function lastLine(html: string, theme: Theme): Span[] {
  let spans: Span[] = [];
  const open: (Role | undefined)[] = [];
  for (const [, scope, close, escaped] of html.matchAll(/<span class="(?:hljs-)?([^" ]*)[^>]*>|(<\/span>)|([^<]+)/g)) {
    if (close) open.pop();
    else if (escaped === undefined) open.push(roles.get(scope ?? "") ?? open.at(-1));
    else {
      const role = open.at(-1);
      const text = escaped.replace(/&[#\w]+;/g, (entity) => escapes[entity] ?? entity);
      const start = text.lastIndexOf("\n") + 1;
      if (start) spans = [];
      spans.push({ text: text.slice(start), style: role && theme.fg[role] });
    }
  }
  return spans;
}

/** A line of code. Its colours depend on the lines above it alone, so they do not change as more code arrives. */
export class CodeLine {
  /** While lines are being read between frames: who is to hear when that is done. */
  static #waiting: Set<() => void> | undefined;
  readonly #text: string;
  readonly #language: string;
  readonly #above: CodeLine | undefined;
  readonly #depth: number;
  /** The code, up to and with this line, of the comment, string or bracket that it leaves open. */
  #leftOpen: string | undefined;

  constructor(text: string, language: string, above?: CodeLine) {
    this.#text = text;
    this.#language = language.toLowerCase();
    const depth = above ? above.#depth + 1 : 0;
    const afterBlock = depth >= RUN.usual && above && /^(?:[}\])]+;?|end)$/.test(above.#text);
    const declares =
      depth >= RUN.usual && above && !above.#text && /^(?:def|class|func?|fn|function|export) /.test(text);
    this.#depth = afterBlock || declares ? 0 : depth % RUN.most;
    this.#above = this.#depth ? above : undefined;
  }

  spans(look: Look): Span[] {
    const highlight = !look.isPlain && highlighters.get(this.#language)?.(look.onLoaded);
    if (!highlight) return [{ text: this.#text }];
    const unread: CodeLine[] = [];
    for (let line = this.#above; line && line.#leftOpen === undefined; line = line.#above) unread.push(line);
    unread.reverse();
    if (unread.length > MOST_UNREAD && look.onColoured) {
      CodeLine.#readLater(unread, highlight, look.onColoured);
      return [{ text: this.#text }];
    }
    for (const line of unread) line.#html(highlight);
    const html = this.#html(highlight);
    return html ? lastLine(html, look.theme) : [{ text: this.#text }];
  }

  /** One stretch of lines at a time. Whoever wanted another asks again once told. */
  static #readLater(lines: CodeLine[], highlight: Highlighter, onRead: () => void): void {
    if (!CodeLine.#waiting) {
      const waiting = new Set<() => void>();
      CodeLine.#waiting = waiting;
      void nextTurn().then(async () => {
        await paced(lines, (line) => line.#html(highlight));
        CodeLine.#waiting = undefined;
        for (const notify of waiting) notify();
      });
    }
    CodeLine.#waiting.add(onRead);
  }

  #html(highlight: Highlighter): string | undefined {
    const above = this.#above;
    const context = above ? (above.#leftOpen ?? "") : "";
    this.#leftOpen = context;
    if (this.#text.length > LONGEST_LINE) return undefined;
    const code = `${context}${this.#text}\n`;
    const { value, _top: openModes } = highlight(code);
    // Of a long construct, the line that opened it says enough.
    const kept = code.length > LONGEST_CONTEXT ? code.slice(0, code.indexOf("\n") + 1) : code;
    this.#leftOpen = Array.isArray(openModes) && openModes.length > 1 ? kept : "";
    return value.slice(0, value.lastIndexOf("\n"));
  }
}
