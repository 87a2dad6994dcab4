import { posix } from "node:path";
import type JSZip from "jszip";
import { type HTMLElement, parse } from "node-html-parser";
import { counted } from "../cap.ts";
import type { Converted } from "./jobs.ts";
import type { Pictures } from "./pictures.ts";
import { superscript } from "./superscript.ts";
import { markdownTable } from "./table.ts";

/** One XML file of the package, and the paths of the files that it refers to, by id. */
interface Part {
  root: HTMLElement;
  links: Map<string | undefined, string>;
}

export async function convertSlides(zip: JSZip, pictures: Pictures): Promise<Converted> {
  const open = async (path = ""): Promise<Part> => {
    const read = async (file: string): Promise<HTMLElement> => parse((await zip.file(file)?.async("string")) ?? "");
    const { dir, base } = posix.parse(path);
    const links = all(await read(`${dir}/_rels/${base}.rels`), "Relationship").map(
      ({ attributes: { Id, Target = "" } }) => [Id, posix.resolve("/", dir, Target).slice(1)] as const,
    );
    return { root: await read(path), links: new Map(links) };
  };

  /** The shapes of a slide, each as Markdown. */
  const contents = async ({ root, links }: Part): Promise<string[]> => {
    const parts: string[] = [];
    for (const shape of all(root, "p:sp", "a:tbl", "p:pic", "c:chart", "dgm:relIds")) {
      const { rawTagName: tag, attributes } = shape;
      if (tag === "p:sp") parts.push(shapeText(shape));
      else if (tag === "a:tbl") parts.push(tableText(shape));
      else if (tag === "c:chart") parts.push(chartText((await open(links.get(attributes["r:id"]))).root));
      else if (tag === "dgm:relIds") parts.push(paragraphs((await open(links.get(attributes["r:dm"]))).root, true));
      else {
        const file = zip.file(links.get(all(shape, "a:blip")[0]?.attributes["r:embed"]) ?? "");
        const path = await pictures.save(async () => file?.async("nodebuffer"));
        parts.push(`![${all(shape, "p:cNvPr")[0]?.attributes.descr ?? ""}](${path})`);
      }
    }
    return parts.filter(Boolean);
  };

  const deck = await open("ppt/presentation.xml");
  const slides: string[] = [];
  // The deck gives the order. The numbers in the files' names are those from before any slide was moved.
  for (const { attributes } of all(deck.root, "p:sldId")) {
    const slide = await open(deck.links.get(attributes["r:id"]));
    const titleShape = all(slide.root, "p:sp").find((shape) => /^(ctrT|t)itle$/.test(roleOf(shape) ?? ""));
    const title = titleShape ? paragraphs(titleShape).replaceAll("\n", " ") : "";
    titleShape?.remove();
    const hidden = all(slide.root, "p:sld")[0]?.attributes.show === "0" ? " (hidden)" : "";
    const notesPage = await open([...slide.links.values()].find((path) => path.includes("notesSlides/")));
    const notes = all(notesPage.root, "p:sp").flatMap((shape) => (roleOf(shape) === "body" && paragraphs(shape)) || []);
    const heading = `## Slide ${slides.length + 1}${hidden}${title && `: ${title}`}`;
    slides.push([heading, ...(await contents(slide)), ...notes.map((text) => `Notes: ${text}`)].join("\n\n"));
  }
  return { markdown: slides.join("\n\n"), size: counted(slides.length, "slide") };
}

/** The outermost elements with one of the names, in order. A fallback repeats what is beside it. */
function all(parent: HTMLElement, ...tags: string[]): HTMLElement[] {
  return (parent.childNodes as HTMLElement[]).flatMap((child) =>
    tags.includes(child.rawTagName) ? child : child.rawTagName === "mc:Fallback" ? [] : all(child, ...tags),
  );
}

/** Which of the layout's placeholders a shape fills, if any. */
function roleOf(shape: HTMLElement): string | undefined {
  const [placeholder] = all(shape, "p:ph");
  return placeholder && (placeholder.attributes.type ?? "body");
}

function shapeText(shape: HTMLElement): string {
  const role = roleOf(shape);
  return role === "sldNum" || role === "dt" ? "" : paragraphs(shape, role === "body");
}

function paragraphs(parent: HTMLElement, bulleted = false): string {
  const lines = all(parent, "a:p").map((paragraph) => {
    const text = all(paragraph, "a:r", "a:t", "a:br").map(runText).join("").trim();
    const level = Math.min(8, Number(all(paragraph, "a:pPr")[0]?.attributes.lvl) || 0);
    const isItem = bulleted || all(paragraph, "a:buChar", "a:buAutoNum").length > 0;
    return text && isItem ? `${"  ".repeat(level)}- ${text}` : text;
  });
  return lines.filter(Boolean).join("\n");
}

function runText(run: HTMLElement): string {
  if (run.rawTagName !== "a:r") return run.rawTagName === "a:br" ? "\n" : run.text;
  const text = all(run, "a:t")[0]?.text ?? "";
  return Number.parseFloat(all(run, "a:rPr")[0]?.attributes.baseline ?? "") > 0 ? superscript(text) : text;
}

function tableText(table: HTMLElement): string {
  return markdownTable(all(table, "a:tr").map((row) => all(row, "a:tc").map((cell) => ({ text: paragraphs(cell) }))));
}

/** A chart keeps a copy of its numbers: a row for each series. */
function chartText(chart: HTMLElement): string {
  const series = all(chart, "c:ser");
  const points = (one: HTMLElement | undefined, ...tags: string[]): string[] => {
    const values: string[] = [];
    for (const point of one ? all(one, ...tags).flatMap((part) => all(part, "c:pt")) : []) {
      values[Number(point.attributes.idx)] ??= point.text;
    }
    return Array.from(values, (value = "") => value);
  };
  let along = points(series[0], "c:cat", "c:xVal");
  const rows = [[`Chart ${paragraphs(chart)}`, ...along]];
  for (const one of series) {
    // In a scatter chart each series may have x values of its own.
    const own = points(one, "c:xVal");
    if (own.length > 0 && own.join() !== along.join()) {
      along = own;
      rows.push(["x", ...own]);
    }
    rows.push([points(one, "c:tx").join(" "), ...points(one, "c:val", "c:yVal")]);
  }
  return markdownTable(rows.map((row) => row.map((text) => ({ text }))));
}
