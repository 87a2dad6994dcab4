import * as z from "zod";
import { systemString } from "./arguments.ts";
import { MAX_IMAGE_MIB } from "./files/formats.ts";
import { planRead } from "./files/read.ts";
import { described, type Summary } from "./phrases.ts";
import { defineTool, type Outcome } from "./tool.ts";

export const viewImage = defineTool({
  name: "view_image",
  kind: "filesystem.read",
  description: described("Look at a PNG, JPEG, GIF or WebP image."),
  input: z.strictObject({ path: systemString }),
  labelledBy: "path",
  plan: ({ path }, workspace) =>
    planRead(path, workspace, MAX_IMAGE_MIB, async (file, { signal }): Promise<Outcome> => {
      const { convertImage } = await import("./convert/convert.ts");
      const image = await convertImage(file, workspace, signal);
      const summary: Summary = `${image.width}×${image.height}`;
      return { text: `${file.name}, shown at ${summary}.`, images: [image], view: { kind: "summary", summary } };
    }),
});
