import * as z from "zod";
import { systemString } from "./arguments.ts";
import { MAX_DOCUMENT_MIB } from "./files/formats.ts";
import { planRead } from "./files/read.ts";
import { described } from "./phrases.ts";
import { defineTool, type Outcome } from "./tool.ts";

export const convertDocument = defineTool({
  name: "convert_document",
  kind: "doc_converter",
  description: described("Read a PDF, DOCX, PPTX, XLSX or XLS file as Markdown."),
  input: z.strictObject({ path: systemString }),
  labelledBy: "path",
  plan: ({ path }, workspace) =>
    planRead(path, workspace, MAX_DOCUMENT_MIB, async ({ path: real, name }, { signal }): Promise<Outcome> => {
      const [{ convert }, { wholeOrOutline }] = await Promise.all([
        import("./convert/convert.ts"),
        import("./long-text.ts"),
      ]);
      const pictureFolder = workspace.vision ? workspace.imageFolder : undefined;
      const { markdown, size } = await convert("document", { path: real, name, pictureFolder }, signal);
      const hasPictures = pictureFolder && markdown.includes(`](${pictureFolder}`);
      const heading = `${name}: ${size}.${hasPictures ? " view_image opens its pictures." : ""}`;
      return { text: `${heading}\n\n${wholeOrOutline(markdown, workspace)}`, view: { kind: "summary", summary: size } };
    }),
});
