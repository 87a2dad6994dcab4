import type { Row as Line } from "../screen/frame.ts";
import { fit } from "../screen/width.ts";
import type { Theme } from "../theme.ts";
import { buttonCells } from "../transcript/copy-button.ts";
import { MarkdownReader } from "../transcript/markdown/reader.ts";
import { combine, type Part, paint, type Row, sliceSpans, textOf } from "../transcript/row.ts";
import type { Page, Place } from "./manual.ts";
import { marked } from "./search.ts";

export interface PageHost {
  follows(href: string): boolean;
  follow(href: string): void;
  redraw(): void;
}

/** A link, and the rows that it starts and ends on. */
interface Link {
  href: string;
  first: number;
  last: number;
}

function linksIn(rows: Row[]): Link[] {
  const links: Link[] = [];
  let open: Link | undefined;
  rows.forEach(({ spans, continues }, y) => {
    if (!continues) open = undefined;
    for (const { link: href } of spans) {
      if (open && open.href === href) open.last = y;
      else {
        open = href ? { href, first: y, last: y } : undefined;
        if (open) links.push(open);
      }
    }
  });
  return links;
}

/** One visit to a page: how far it is scrolled, and which link is chosen. */
export class PageView {
  readonly page: Page;
  readonly #host: PageHost;
  readonly #parts: readonly Part[];
  readonly #terms: RegExp[];
  /** Where to open, until the page has been laid out. */
  #section: number | undefined;
  #laid: { width: number; theme: Theme } | undefined;
  #rows: Row[] = [];
  #links: Link[] = [];
  #chosen: number | undefined;
  #top = 0;
  #height = 1;

  /** `terms` are the words that were searched for. */
  constructor({ page, section }: Place, terms: RegExp[], host: PageHost) {
    [this.page, this.#section, this.#terms, this.#host] = [page, section, terms, host];
    this.#parts = new MarkdownReader("page").read(page.text, true);
  }

  get link(): string | undefined {
    return this.#links[this.#chosen ?? -1]?.href;
  }

  /** How much has been seen, in percent. Undefined if all of it fits. */
  get progress(): number | undefined {
    const { length } = this.#rows;
    return length > this.#height ? Math.min(100, Math.floor((100 * (this.#top + this.#height)) / length)) : undefined;
  }

  scrollBy(lines: number): void {
    const end = Math.max(this.#top, this.#rows.length - this.#height);
    this.#top = Math.max(0, Math.min(this.#top + lines, end));
    const link = this.#links[this.#chosen ?? -1];
    if (link && (link.last < this.#top || link.first >= this.#top + this.#height)) this.#chosen = undefined;
  }

  get pageRows(): number {
    return Math.max(1, this.#height - 1);
  }

  /** Chooses the next link or the one before, starting from those in view. */
  chooseLink(step: 1 | -1): void {
    const links = this.#links;
    const nearest =
      step > 0
        ? Math.max(
            0,
            links.findIndex(({ first }) => first >= this.#top),
          )
        : links.findLastIndex(({ last }) => last < this.#top + this.#height);
    this.#chosen = ((this.#chosen === undefined ? nearest : this.#chosen + step) + links.length) % links.length;
    const link = links[this.#chosen];
    if (link) this.#reveal(link.first, link.last);
    else this.#chosen = undefined;
  }

  /** Rows of `width` cells. The text keeps a margin of its own. */
  render(width: number, height: number, theme: Theme): Line[] {
    this.#height = height;
    if (this.#laid?.width !== width || this.#laid.theme !== theme) this.#layOut(width, theme);
    const chosen = this.#links[this.#chosen ?? -1];
    return this.#rows.slice(this.#top, this.#top + height).map((row, y) => {
      const lit = chosen && this.#top + y >= chosen.first && this.#top + y <= chosen.last ? chosen.href : undefined;
      const spans = marked(row.spans, this.#terms, theme).map((span) =>
        lit && span.link === lit ? { ...span, style: combine(theme.inverse, span.style) } : span,
      );
      return [{ text: paint({ ...row, spans }), width, click: (x: number): void => this.#click(row, x) }];
    });
  }

  #click({ spans, indent }: Row, x: number): void {
    const at = fit(textOf(spans), 0, x - indent).end;
    const href = x >= indent ? sliceSpans(spans, at, at + 1)[0]?.link : undefined;
    if (href) this.#host.follow(href);
  }

  #reveal(first: number, last: number): void {
    if (first < this.#top || last >= this.#top + this.#height) this.scrollBy(first - (this.#height >> 1) - this.#top);
  }

  readonly #onLoaded = (): void => {
    this.#laid = undefined;
    this.#host.redraw();
  };

  #layOut(width: number, theme: Theme): void {
    const share = this.#top / (this.#rows.length || 1);
    // A page has no copy button, so it can use the columns that Markdown leaves for one.
    const look = { width: width + buttonCells(width), theme, onLoaded: this.#onLoaded, follows: this.#host.follows };
    const rows = this.#parts.flatMap((part) => part(look));
    [this.#laid, this.#rows, this.#links] = [{ width, theme }, rows, linksIn(rows)];
    this.#top = Math.round(share * rows.length);
    if (this.#section === undefined) return;
    this.#top = rows.flatMap(({ heading }, y) => (heading ? y : []))[this.#section] ?? 0;
    this.#section = undefined;
    const match = rows.findIndex(
      ({ spans }, y) => y >= this.#top && this.#terms.some((term) => textOf(spans).match(term)),
    );
    if (match >= 0) this.#reveal(match, match);
  }
}
