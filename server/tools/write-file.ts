import * as z from "zod";
import { IcodeError } from "../base/problem.ts";
import { systemString } from "./arguments.ts";
import { counted } from "./cap.ts";
import { toBytes } from "./files/bytes.ts";
import { rewrite, toLf, usualEnding } from "./files/endings.ts";
import { described } from "./phrases.ts";
import { defineTool, type Plan } from "./tool.ts";

export const writeFile = defineTool({
  name: "write_file",
  kind: "filesystem.write",
  description: described(
    "Create a file and its folders, or replace a whole file.",
    "To change part of one, use edit_file.",
  ),
  input: z.strictObject({
    path: systemString,
    content: z.string(),
    overwrite: z.boolean().default(false).describe("Needed if the file exists"),
  }),
  labelledBy: "path",
  async plan({ path, content, overwrite }, workspace): Promise<Plan> {
    if (/[/\\]$/.test(path)) throw new IcodeError("is_directory", `${path} names a directory. Add a file name.`);
    const { planChange } = await import("./files/change.ts");
    return planChange(path, workspace, {
      incoming: content,
      apply({ name, content: old, stale }): string {
        if (old !== undefined && !overwrite) {
          throw new IcodeError("exists", `${name} exists. Change it with edit_file, or set overwrite to replace it.`);
        }
        if (stale) throw new IcodeError("stale", `${name} has changed since you read it. Read it again first.`);
        const bytes = toBytes(content);
        return old?.includes("\n") ? rewrite(old, toLf(old), toLf(bytes), usualEnding(old)) : bytes;
      },
      report: ({ path: name, created, added, removed }) =>
        created ? `Created ${name} (${counted(added, "line")}).` : `Replaced ${name} (+${added} -${removed}).`,
    });
  },
});
