import escapeRegExp from "escape-string-regexp";
import type { Theme } from "../theme.ts";
import { restyled, type Span, textOf } from "../transcript/row.ts";
import type { Page, Place } from "./manual.ts";

export interface Result extends Place {
  /** The section's text from a little before the first match. */
  excerpt: string;
}

const MOST_WORDS = 8;
const LEAD_IN = 24;
const EXCERPT_LENGTH = 300;

/** The spans, with each match standing out. */
export function marked(spans: Span[], terms: RegExp[], theme: Theme): Span[] {
  const text = textOf(spans);
  const matches = terms.flatMap((term) => [...text.matchAll(term)]);
  return matches.reduce(
    (all, { 0: found, index }) => restyled(all, index, index + found.length, theme.bg.selection),
    spans,
  );
}

function withoutMarks(markdown: string): string {
  return markdown
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/^[ |:-]+$|^ *- |`|\*\*/gm, "")
    .replace(/\s*\|[\s|]*/g, " · ")
    .replace(/\s+/g, " ")
    .replace(/^[ ·]+|[ ·]+$/g, "");
}

function excerptAt(text: string, at: number): string {
  if (at <= LEAD_IN || at > text.length) return text.slice(0, EXCERPT_LENGTH);
  const before = text.slice(at - LEAD_IN, at).replace(/^[!-~]*[ ·]*/, "");
  return `…${before}${text.slice(at, at + EXCERPT_LENGTH)}`;
}

/** Finds the sections that have every word, those with the words in their heading first. */
export class SearchIndex {
  readonly #sections: (Place & { heading: string; title: string; text: string })[];

  constructor(pages: Page[]) {
    this.#sections = pages.flatMap((page) =>
      page.sections.map(({ heading, body }, section) => {
        const title = `${page.label} ${page.sections[0]?.heading}`;
        return { page, section, title, heading: section ? heading : title, text: withoutMarks(body) };
      }),
    );
  }

  /** A pattern for each word of a query. A short word that the manual has must match whole: `mode` is not `model`. */
  termsOf(query: string): RegExp[] {
    return (query.match(/\S+/g) ?? []).slice(0, MOST_WORDS).map((word) => {
      const whole = /^[a-z]{1,4}$/i.test(word) && new RegExp(`(?<![a-z])${word}s?(?![a-z])`, "gi");
      if (whole && this.#sections.some(({ text }) => text.search(whole) >= 0)) return whole;
      return new RegExp(escapeRegExp(word.slice(0, 100)), "gi");
    });
  }

  find(terms: RegExp[]): Result[] {
    const scored = this.#sections.flatMap(({ page, section, heading, title, text }) => {
      const count = (where: string, term: RegExp, most: number): number =>
        Math.min(most, where.match(term)?.length ?? 0);
      const own = terms.map((term) => count(heading, term, 1) * (section ? 10 : 20) + count(text, term, 5));
      // The page's title may supply some of the words, but alone it would bring up every section of the page.
      if (!own.some(Boolean) || !terms.every((term, at) => own[at] || count(title, term, 1))) return [];
      const first = Math.min(...terms.map((term) => text.search(term)).filter((at) => at >= 0));
      return { page, section, score: own.reduce((sum, points) => sum + points), excerpt: excerptAt(text, first) };
    });
    return scored.sort((a, b) => b.score - a.score);
  }
}
