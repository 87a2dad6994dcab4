import { readFileSync } from "node:fs";
import JSZip from "jszip";
import { IcodeError } from "../../base/problem.ts";
import type { Converted, Jobs } from "./jobs.ts";
import { Pictures } from "./pictures.ts";

// What goes back to icode's own process. No agent reads more.
const MAX_MARKDOWN_CHARS = 8_000_000;
const MAX_UNPACKED_MIB = 400;

export async function convertDocument({ path, name, pictureFolder }: Jobs["document"]["input"]): Promise<Converted> {
  const { markdown, size } = await byContent(readFileSync(path), name, new Pictures(pictureFolder));
  if (markdown.length <= MAX_MARKDOWN_CHARS) return { markdown, size };
  const note = `[Cut off here, at the limit of ${MAX_MARKDOWN_CHARS} characters. Split the document to read the rest.]`;
  return { markdown: `${markdown.slice(0, MAX_MARKDOWN_CHARS)}\n\n${note}`, size };
}

async function byContent(bytes: Buffer, name: string, pictures: Pictures): Promise<Converted> {
  const locked = new IcodeError("encrypted", `${name} is protected by a password. Ask for a copy without one.`);
  const sheets = async (): Promise<Converted> => (await import("./sheets.ts")).convertSheets(bytes);
  const start = bytes.toString("latin1", 0, 1024);
  const hasStream = (stream: string): boolean =>
    start.startsWith("\xd0\xcf\x11\xe0") && bytes.includes(`${stream}\0`, 0, "utf16le");
  try {
    if (start.startsWith("PK")) {
      const zip = await JSZip.loadAsync(bytes);
      refuseBomb(zip, name);
      if (zip.file(/^word\//).length) return await (await import("./word.ts")).convertWord(bytes, pictures);
      if (zip.file(/^ppt\//).length) return await (await import("./slides.ts")).convertSlides(zip, pictures);
      if (zip.file(/^xl\//).length) return await sheets();
    } else if (start.includes("%PDF-")) return await (await import("./pdf.ts")).convertPdf(bytes, pictures);
    else if (hasStream("EncryptedPackage")) throw locked;
    // Many a program's "Excel export" is HTML or XML under that name.
    else if (hasStream("Workbook") || hasStream("Book") || (/\.xls$/i.test(name) && /<(table|html|\?xml)/i.test(start)))
      return await sheets();
  } catch (error) {
    throw /password/i.test(String(error)) ? locked : error;
  }
  const advice = "Read text with read_file. Save an older or an OpenDocument file in one of those formats first.";
  throw new IcodeError("not_a_document", `${name} is not a PDF, DOCX, PPTX, XLSX or XLS file. ${advice}`);
}

/** By the sizes that the archive states, which JSZip keeps to itself. One that lies meets the limit on memory instead. */
function refuseBomb(zip: JSZip, name: string): void {
  const sizes = Object.values(zip.files).map((file): number => Reflect.get(file, "_data")?.uncompressedSize ?? 0);
  if (sizes.reduce((sum, size) => sum + size, 0) <= MAX_UNPACKED_MIB * 2 ** 20) return;
  throw new IcodeError(
    "too_large",
    `${name} unpacks to over ${MAX_UNPACKED_MIB} MiB, the limit. Use a smaller part of it.`,
  );
}
