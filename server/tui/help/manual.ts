import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import type { Locale } from "../words/locale.ts";
import { reading } from "../words/reading.ts";

/** The text from one heading to the next. */
export interface Section {
  heading: string;
  body: string;
}

export interface Page {
  file: string;
  /** Its name in the tree. */
  label: string;
  text: string;
  /** It is in the reader's language. */
  translated: boolean;
  sections: Section[];
  /** For each section, the fragments that lead to it: from its English heading and from its translated one. */
  fragments: string[][];
}

export interface Group {
  label: string;
  pages: Page[];
}

export interface Place {
  page: Page;
  section: number;
}

type Labels = Partial<Record<Locale, string>>;
/** The shape of `index.yaml`. A page without a label goes by its title. */
export type Index = (Labels & { pages: Record<string, Labels | null> })[];

export function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  let fence = "";
  for (const line of text.split("\n")) {
    const marks = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    if (marks) fence = !fence ? marks : marks.startsWith(fence) ? "" : fence;
    const [heading, last] = [fence ? undefined : /^#{1,6} +(.*)/.exec(line)?.[1], sections.at(-1)];
    if (heading) sections.push({ heading: heading.replaceAll("`", "").trim(), body: "" });
    else if (last && !marks) last.body += `${line}\n`;
  }
  return sections;
}

/** As GitHub spells it, so that one link works in both places. */
function fragmentOf(heading = ""): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
}

function pagesIn(folder: string): string[] {
  return readdirSync(folder).filter((name) => name.endsWith(".md"));
}

function readText(...path: string[]): string {
  return readFileSync(join(...path), "utf8").replace(/^\ufeff|\r/g, "");
}

/** The pages of a `docs` folder, in one language where they have been translated. */
export class Manual {
  readonly groups: Group[];
  /** In the order of the tree. */
  readonly pages: Page[];

  constructor(folder: string, locale: Locale) {
    const index: Index = parse(readText(folder, "index.yaml"));
    const unlisted = new Set(pagesIn(folder).sort());
    const translations = locale === "en" ? [] : pagesIn(join(folder, locale));
    const read = (file: string, labels?: Labels | null): Page => {
      const english = readText(folder, file);
      const text = translations.includes(file) ? readText(folder, locale, file) : english;
      const [sections, originals] = [sectionsOf(text), sectionsOf(english)];
      const fragments = sections.map(({ heading }, at) => [heading, originals[at]?.heading].map(fragmentOf));
      const label = labels?.[locale] ?? sections[0]?.heading ?? file;
      return { file, label, text, translated: locale === "en" || text !== english, sections, fragments };
    };
    const listed = index.map((group) => ({
      label: group[locale] ?? "",
      pages: Object.entries(group.pages).flatMap(([file, labels]) => (unlisted.delete(file) ? read(file, labels) : [])),
    }));
    const others = { label: reading.help.more, pages: [...unlisted].map((file) => read(file)) };
    this.groups = [...listed, others].filter(({ pages }) => pages.length > 0);
    this.pages = this.groups.flatMap(({ pages }) => pages);
  }

  /** Where a link leads, if that is within the manual. The section is -1 if the page has none of that name. */
  resolve(href: string, from: Page): Place | undefined {
    const [fits, file = from.file, fragment] = /^(?:(?:\.\.?\/)?([\w.-]+\.md))?(?:#(.+))?$/.exec(href) ?? [];
    const page = fits ? this.pages.find((each) => each.file === file) : undefined;
    return page && { page, section: fragment ? page.fragments.findIndex((names) => names.includes(fragment)) : 0 };
  }
}
