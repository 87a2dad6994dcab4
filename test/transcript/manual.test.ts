import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { marked } from "marked";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { type Index, Manual, sectionsOf } from "../../server/tui/help/manual.ts";
import { SearchIndex } from "../../server/tui/help/search.ts";
import { repository } from "../support/sandbox.ts";

const docs = join(repository, "docs");
const pagesIn = (folder: string) => readdirSync(join(docs, folder)).filter((name) => name.endsWith(".md"));
const read = (...path: string[]) => readFileSync(join(docs, ...path), "utf8");

test("docs/index.yaml lists every page, once", () => {
  const listed = (parse(read("index.yaml")) as Index).flatMap(({ pages }) => Object.keys(pages));
  expect(listed.sort()).toEqual(pagesIn(".").sort());
});

test.each(["en", "zh-Hans"] as const)("every link leads somewhere, in the help and on disk (%s)", (locale) => {
  const manual = new Manual(docs, locale);
  const broken: string[] = [];
  for (const page of manual.pages) {
    const file = join(docs, locale !== "en" && page.translated ? locale : ".", page.file);
    marked.walkTokens(marked.lexer(page.text), (token) => {
      if (token.type !== "link" || /^(https?|mailto):/.test(token.href)) return;
      const target = join(dirname(file), token.href.split("#")[0]);
      const place = manual.resolve(token.href, page);
      const outside = !target.startsWith(docs);
      if (!existsSync(target) || !(outside || (place && place.section >= 0)))
        broken.push(`${page.file}: ${token.href}`);
    });
  }
  expect(broken).toEqual([]);
});

test("a translation has the sections of its original, so that links into it hold", () => {
  expect(pagesIn("zh-Hans")).toEqual(["getting-started.md", "serving.md", "what-is-icode.md"]);
  for (const file of pagesIn("zh-Hans"))
    expect(sectionsOf(read("zh-Hans", file)), file).toHaveLength(sectionsOf(read(file)).length);
});

test("a page that the index does not name still appears, and is searched", () => {
  const folder = mkdtempSync(join(tmpdir(), "icode-docs-"));
  try {
    cpSync(docs, folder, { recursive: true });
    writeFileSync(
      join(folder, "new.md"),
      "\ufeff# Novelty\r\n\r\n```sh\r\n# no heading\r\n```\r\n## Deep\r\nA zebra (a+b).",
    );
    const { groups, pages } = new Manual(folder, "en");
    expect(groups.at(-1)).toMatchObject({
      label: "More",
      pages: expect.arrayContaining([expect.objectContaining({ label: "Novelty" })]),
    });
    const index = new SearchIndex(pages);
    const find = (query: string) => index.find(index.termsOf(query));
    expect(find("novelty ZEBRA (a+")).toMatchObject([{ section: 1, excerpt: "A zebra (a+b)." }]);
    expect(find("zebra unicorn")).toEqual([]);
    expect(find("zebr")).toHaveLength(1);
    expect("model modes".match(index.termsOf("mode")[0])).toEqual(["modes"]);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
