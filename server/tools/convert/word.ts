import mammoth from "mammoth";
import { counted } from "../cap.ts";
import { htmlToMarkdown } from "./html.ts";
import type { Converted } from "./jobs.ts";
import type { Pictures } from "./pictures.ts";

export async function convertWord(buffer: Buffer, pictures: Pictures): Promise<Converted> {
  const { value, messages } = await mammoth.convertToHtml(
    { buffer },
    {
      // A document can link to any file on this machine.
      externalFileAccess: false,
      styleMap: ["p[style-name='Title'] => h1:fresh", "comment-reference => sup"],
      convertImage: mammoth.images.imgElement(async (image) => ({
        src: await pictures.save(() => image.readAsBuffer()),
      })),
    },
  );
  const markdown = htmlToMarkdown(value);
  // The library drops them, and the sentence around one may read as if it were whole.
  const hasEquations = messages.some(({ message }) => message.includes("oMath"));
  const note = hasEquations ? "[This document's equations are left out. A PDF of it would show them.]\n\n" : "";
  return { markdown: note + markdown, size: counted(markdown.match(/[\p{L}\p{N}]+/gu)?.length ?? 0, "word") };
}
