// Documents of any length. The Office ones are the tests' own, with their content repeated.
import { readFileSync } from "node:fs";
import JSZip from "jszip";
import { lines, prose } from "./texts.ts";

async function repeated(name: string, part: string, content: RegExp, times: number): Promise<Buffer> {
  const zip = await JSZip.loadAsync(readFileSync(new URL(`../../tools/documents/${name}`, import.meta.url)));
  const xml = await zip.file(part).async("string");
  if (!content.test(xml)) throw new Error(`${name} has nothing to repeat.`);
  return zip
    .file(
      part,
      xml.replace(content, (found) => found.repeat(times)),
    )
    .generateAsync({ type: "nodebuffer" });
}

export const report = (times: number): Promise<Buffer> =>
  repeated("report.docx", "word/document.xml", /(?<=<w:body>).*(?=<w:sectPr)/s, times);

export const deck = (times: number): Promise<Buffer> =>
  repeated("deck.pptx", "ppt/presentation.xml", /(?<=<p:sldIdLst>).*(?=<\/p:sldIdLst>)/s, times);

export function pdf(pages: number): string {
  const text = `BT /F 9 Tf 12 TL 20 780 Td ${lines(50, () => `(${prose(80)}) '`)} ET`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages}/MediaBox[0 0 600 800]/Kids[${lines(pages, (i) => `${i + 5} 0 R`, " ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    `<</Length ${text.length}>>\nstream\n${text}\nendstream`,
    ...Array(pages).fill("<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F 3 0 R>>>>>>"),
  ];
  let [file, table] = ["%PDF-1.4\n", `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`;
}
