import { extractImages, extractText, getDocumentProxy } from "unpdf";
import { counted } from "../cap.ts";
import type { Converted } from "./jobs.ts";
import type { Pictures } from "./pictures.ts";

// Anything smaller is a bullet or a rule.
const MIN_PICTURE_SIDE = 32;

export async function convertPdf(bytes: Buffer, pictures: Pictures): Promise<Converted> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes));
  const pages: string[] = [];
  for (const [index, text] of (await extractText(pdf)).text.entries()) {
    const parts = [`## Page ${index + 1}`, text.trim() || "[No text on this page. It may be a scan.]"];
    for (const image of pictures.wanted ? await extractImages(pdf, index + 1) : []) {
      if (Math.min(image.width, image.height) < MIN_PICTURE_SIDE) continue;
      parts.push(`![](${await pictures.save(async () => (await import("./image.ts")).encodePng(image))})`);
    }
    pages.push(parts.join("\n\n"));
  }
  return { markdown: pages.join("\n\n"), size: counted(pages.length, "page") };
}
