import { NodeHtmlMarkdown, type TranslatorConfig } from "node-html-markdown";
import { type HTMLElement, parse } from "node-html-parser";
import * as parse5 from "parse5";
import { superscript } from "./superscript.ts";
import { type Cell, markdownTable } from "./table.ts";

const NOT_CONTENT = "head, script, style, noscript, template, svg, iframe, nav, [hidden]";
// The reader is a model, to which `snake\_case` is only noise.
const UNESCAPED = [/(?!)/g, ""] as const;
const PARSING = { blockTextElements: { script: false, style: false } };
// The library copies all that it has written for each word that it adds, so it is given a piece at a time.
const PIECE_CHARS = 10_000;
const WRAPPER = /^(html|body|main|article|section|div|dl|dd|ul)$/i;
const BLOCK = /^(h[1-6]|p|pre|table|blockquote|ol|li|dt)$/i;

const markdown: NodeHtmlMarkdown = new NodeHtmlMarkdown(
  { bulletMarker: "-", maxConsecutiveNewlines: 2, globalEscape: UNESCAPED, lineStartEscape: UNESCAPED },
  {
    // The library's own tables lose empty and merged cells.
    table: ({ node }): TranslatorConfig => tableOf(node as HTMLElement),
    "tr,th,td": { surroundingNewlines: 1 },
    // A link up there is a footnote's mark.
    sup: ({ node }): TranslatorConfig =>
      node.querySelector("a") ? {} : { postprocess: ({ content }): string => superscript(content) },
  },
);

export function htmlToMarkdown(html: string): string {
  if (html.length <= PIECE_CHARS) return markdown.translate(html);
  return Array.from(piecesOf(parse(html, PARSING)), (piece) => markdown.translate(piece))
    .filter((text) => text.trim())
    .join("\n\n");
}

/** The content of an element, cut only where a block begins. */
function* piecesOf(parent: HTMLElement): Generator<string> {
  const around = (html: string): string => (parent.tagName === "UL" ? `<ul>${html}</ul>` : html);
  let piece = "";
  for (const child of parent.childNodes) {
    const [html, tag] = [child.toString(), child.rawTagName];
    const isOpened = html.length > PIECE_CHARS && WRAPPER.test(tag);
    if (isOpened || (piece.length > PIECE_CHARS && (WRAPPER.test(tag) || BLOCK.test(tag)))) {
      yield around(piece);
      piece = "";
    }
    if (isOpened) yield* piecesOf(child as HTMLElement);
    else piece += html;
  }
  yield around(piece);
}

/** A page's content without its furniture, and with links that can be fetched as they stand. */
export function pageToMarkdown(html: string, url: string): string {
  // Only parse5 knows where a browser would close the tags that a page leaves open.
  const mended = parse5.serialize(parse5.parse(html)).replace(/^<!doctype[^>]*>/i, "");
  const page = parse(mended, PARSING);
  const title = page.querySelector("title")?.text.trim();
  const base = URL.parse(page.querySelector("base")?.getAttribute("href") ?? "", url)?.href ?? url;
  for (const element of page.querySelectorAll(NOT_CONTENT)) element.remove();
  for (const element of page.querySelectorAll("a[href], img[src]")) {
    const attribute = element.tagName === "A" ? "href" : "src";
    const target = URL.parse(element.getAttribute(attribute) ?? "", base);
    if (target && /^(https?|mailto):$/.test(target.protocol)) element.setAttribute(attribute, target.href);
    else element.removeAttribute(attribute);
  }
  const mains = page.querySelectorAll("main");
  // An app may have several, or an empty one for its scripts to fill.
  const [main] = mains.length === 1 ? mains : [];
  const text = htmlToMarkdown((main?.text.trim() ? main : page).toString());
  return title && !text.startsWith("# ") ? `# ${title}\n\n${text}` : text;
}

function tableOf(table: HTMLElement): TranslatorConfig {
  // One that holds another only lays the page out.
  if (table.querySelector("table, pre")) return { surroundingNewlines: 2 };
  const cellOf = (cell: HTMLElement): Cell => ({
    text: htmlToMarkdown(cell.innerHTML),
    columns: Number(cell.getAttribute("colspan")),
    rows: Number(cell.getAttribute("rowspan")),
  });
  const rows = table.querySelectorAll("tr").map((row) => row.querySelectorAll("th, td").map(cellOf));
  const caption = table.querySelector("caption")?.text.trim();
  const content = (caption ? `${caption}\n\n` : "") + markdownTable(rows);
  return { content, recurse: false, surroundingNewlines: 2 };
}
