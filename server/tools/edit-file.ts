import * as z from "zod";
import { IcodeError } from "../base/problem.ts";
import { MASK } from "../base/secrets.ts";
import { systemString } from "./arguments.ts";
import { toBytes, toText, withoutBom } from "./files/bytes.ts";
import { toLf } from "./files/endings.ts";
import { nearestLines } from "./files/nearest.ts";
import { notFound } from "./files/not-found.ts";
import { replaceText } from "./files/replace.ts";
import { described } from "./phrases.ts";
import type { DiffView } from "./result.ts";
import { defineTool, type Plan } from "./tool.ts";

// The model wrote the change itself; it needs only enough to see that it landed in the right place.
const MAX_REPORTED_LINES = 40;

export const editFile = defineTool({
  name: "edit_file",
  kind: "filesystem.write",
  description: described(
    "Replace text in a file.",
    "Copy old_string exactly, without the `N|` prefixes, and with enough around it to " +
      "match one place. Line endings are kept. Several edits in one reply apply in order.",
  ),
  input: z.strictObject({
    path: systemString,
    old_string: z.string(),
    new_string: z.string(),
    replace_all: z.boolean().default(false),
  }),
  labelledBy: "path",
  async plan({ path, old_string, new_string, replace_all }, workspace): Promise<Plan> {
    const oldBytes = withoutBom(toBytes(old_string));
    if (!oldBytes) {
      throw new IcodeError("empty_edit", "old_string is empty. Quote the text to replace, or use write_file.");
    }
    const unchanged = new IcodeError("unchanged", "This edit changes nothing. Make new_string differ from the file.");
    if (toLf(old_string) === toLf(new_string)) throw unchanged;
    const { planChange } = await import("./files/change.ts");
    return planChange(path, workspace, {
      incoming: new_string,
      apply({ path: real, name, content }): string {
        if (content === undefined) throw notFound(real, workspace.cwd);
        const changed = replaceText(content, oldBytes, toBytes(new_string), replace_all);
        if (changed === undefined) throw missed(name, workspace.secrets.mask(toText(content)), old_string);
        if (changed === content) throw unchanged;
        return changed;
      },
      report,
    });
  },
});

function missed(name: string, text: string, wanted: string): IcodeError {
  const parts = [`old_string is not in ${name}.`];
  if (/^\d+\|/.test(wanted)) parts.push("Leave out the N| prefixes: they are not in the file.");
  if (wanted.includes(MASK)) parts.push(`${MASK} stands for a hidden value: edit the text around it.`);
  if (wanted.includes("\ufffd")) parts.push("\ufffd stands for a byte that is not UTF-8: edit the text around it.");
  if (/\r(?!\n)/.test(text)) parts.push("The file has bare CR characters: write each as \\r, not as a newline.");
  const nearest = nearestLines(text, wanted);
  parts.push(nearest ? `Copy it exactly. The nearest text is:\n${nearest}` : "Read the file and copy it exactly.");
  return new IcodeError("missed_edit", parts.join(" "));
}

function report({ path, added, removed, hunks }: DiffView): string {
  const lines = hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]);
  if (lines.length > MAX_REPORTED_LINES) lines.splice(MAX_REPORTED_LINES, lines.length, "…");
  return [`Edited ${path} (+${added} -${removed}).`, ...lines].join("\n");
}
