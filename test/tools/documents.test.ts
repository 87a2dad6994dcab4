import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { utils, write } from "@e965/xlsx";
import JSZip from "jszip";
import { expect, test } from "vitest";
import { htmlToMarkdown } from "../../server/tools/convert/html.ts";
import { Pictures } from "../../server/tools/convert/pictures.ts";
import { convertSlides } from "../../server/tools/convert/slides.ts";
import { convertWord } from "../../server/tools/convert/word.ts";
import { workshop } from "./workshop.ts";

// All were written by LibreOffice 7.4.
const folder = join(import.meta.dirname, "documents");
const files = Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
const convertAll = (shop, ...paths: string[]) =>
  Promise.all(paths.map((path) => shop.call("convert_document", { path })));

test("gives the text, tables, notes and pictures of each format", async () => {
  await using shop = await workshop({ files });
  const [word, pdf, deck, ...sheets] = await convertAll(
    shop,
    "report.docx",
    "report.pdf",
    "deck.pptx",
    "budget.xlsx",
    "budget.xls",
  );
  const table = "| Region | Item | Sales |\n| --- | --- | --- |\n| North | Tea \\| green | 12 |\n|  |  | 7 |";
  for (const part of [
    "# Quarterly report",
    "Café sales **rose** in max_size <5%.",
    "- First\n- Second",
    table,
    "[more](https://example.com/more)",
    "Before tax.",
  ]) {
    expect(word.text).toContain(part);
  }
  expect(pdf.text).toMatch(
    /^report.pdf: 2 pages.*## Page 1\n\nQuarterly report\nCafé sales rose.*## Page 2\n\nSee more/s,
  );
  expect(deck.text).toMatch(
    /## Slide 1: Plans & hopes\n\n- Grow\n {2}- In the café\n\nNotes: Speak slowly\n\n## Slide 2: Numbers/,
  );
  expect(deck.text).toContain(table);
  for (const { text } of sheets) {
    expect(text).toContain(
      "## Costs\n\n|  | A | B | C |\n| --- | --- | --- | --- |\n| 1 | Item | Paid | Amount |\n| 2 | Café 咖啡 | 2024-02-01 | 12.5 |\n" +
        "| 3 | Account |  | 123456789012345 |\n| 5 | Twice |  | 25 |\n\n## Blank\n\n[Empty]",
    );
  }
  const pictures = new Set([word, pdf, deck].map(({ text }) => /!\[.*\]\((.+)\)/.exec(text)?.[1]));
  for (const path of pictures) {
    expect(await shop.call("view_image", { path })).toMatchObject({ asked: [], images: [{ width: 64, height: 48 }] });
  }
});

test("a slide keeps its powers, and each series of a scatter chart its own x values", async () => {
  const points = (tag: string, value: number) => `<c:${tag}><c:pt idx="0"><c:v>${value}</c:v></c:pt></c:${tag}>`;
  const series = (x: number, y: number) => `<c:ser>${points("xVal", x)}${points("yVal", y)}</c:ser>`;
  const power = '<a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>-6</a:t></a:r>';
  const zip = new JSZip()
    .file("ppt/presentation.xml", '<p:sldId r:id="s"/>')
    .file("ppt/_rels/presentation.xml.rels", '<Relationship Id="s" Target="slide.xml"/>')
    .file("ppt/slide.xml", `<p:sp><a:p>${power}</a:p></p:sp><c:chart r:id="c"/>`)
    .file("ppt/_rels/slide.xml.rels", '<Relationship Id="c" Target="chart.xml"/>')
    .file("ppt/chart.xml", series(1, 2) + series(3, 4));
  const { markdown } = await convertSlides(zip, new Pictures(undefined));
  expect(markdown).toContain("10^(-6)\n\n| Chart | 1 |\n| --- | --- |\n|  | 2 |\n| x | 3 |\n|  | 4 |");
});

test("says that a document's equations are left out", async () => {
  const zip = await JSZip.loadAsync(files["report.docx"]);
  const equation = '<m:oMath xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"/>';
  zip.file(
    "word/document.xml",
    (await zip.file("word/document.xml").async("string")).replace("</w:p>", `${equation}$&`),
  );
  const { markdown } = await convertWord(await zip.generateAsync({ type: "nodebuffer" }), new Pictures(undefined));
  expect(markdown).toMatch(/^\[This document's equations are left out/);
});

test("a long document is saved and outlined, and a sheet's empty reaches cost nothing", async () => {
  const book = utils.book_new();
  utils.book_append_sheet(book, utils.aoa_to_sheet(Array.from({ length: 3000 }, (_, row) => [`row ${row}`])), "Long");
  utils.book_append_sheet(book, utils.aoa_to_sheet([["corner"]]), "Far");
  const zip = await JSZip.loadAsync(write(book, { type: "buffer" }));
  const far = "xl/worksheets/sheet2.xml";
  zip.file(
    far,
    (await zip.file(far).async("string"))
      .replace('ref="A1"', 'ref="A1:XFD1048576"')
      .replace('r="1"', 'r="1048576"')
      .replace('r="A1"', 'r="XFD1048576"'),
  );
  await using shop = await workshop({ files: { "big.xlsx": await zip.generateAsync({ type: "nodebuffer" }) } });
  const [{ text }] = await convertAll(shop, "big.xlsx");
  expect(text).toMatch(/Outline, by line:\n1\|## Long\n3006\|## Far\n\nIt begins:\n## Long/);
  const rest = await shop.call("read_file", { path: /saved in (\S+\.md)/.exec(text)?.[1], offset: 3006 });
  expect([rest.asked, rest.text]).toEqual([[], expect.stringContaining("| 1048576 | corner |")]);
});

test("says what is wrong with a file that cannot be converted, and can be interrupted", async () => {
  const bomb = Buffer.from(files["report.docx"]);
  bomb.writeUInt32LE(2e9, bomb.lastIndexOf("PK\x01\x02") + 24);
  await using shop = await workshop({
    files: { ...files, "cut.docx": files["report.docx"].subarray(0, 3000), "notes.pdf": "plain", "bomb.docx": bomb },
  });
  expect((await convertAll(shop, "locked.pdf", "cut.docx", "notes.pdf", "bomb.docx")).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^locked.pdf is protected by a password/),
    expect.stringMatching(/^cut.docx could not be decoded: it may be damaged/),
    expect.stringMatching(/^notes.pdf is not a PDF/),
    expect.stringMatching(/^bomb.docx unpacks to over 400 MiB/),
  ]);
  expect((await shop.call("read_file", { path: "deck.pptx" })).text).toContain("Use convert_document");
  const stop = new AbortController();
  const hooks = { signal: stop.signal, onStart: () => void setTimeout(() => stop.abort(), 20) };
  expect((await shop.call("convert_document", { path: "report.pdf" }, hooks)).status).toBe("interrupted");
});

test("a long page, which is converted in pieces, loses nothing and keeps its numbering", () => {
  const each = (make: (n: number) => string, between = "") =>
    Array.from({ length: 900 }, (_, n) => make(n + 1)).join(between);
  const html = `<div>Top <b>bold</b> words${each((n) => `<p>Text ${n}</p>`)}<ol>${each((n) => `<li>Step ${n}</li>`)}</ol></div>`;
  const expected = ["Top **bold** words", each((n) => `Text ${n}`, "\n\n"), each((n) => `${n}. Step ${n}`, "\n")];
  expect(htmlToMarkdown(html)).toBe(expected.join("\n\n"));
});
