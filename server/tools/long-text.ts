import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { writeAtomically } from "../base/files.ts";
import { fileError } from "../base/problem.ts";
import { counted, cutLine } from "./cap.ts";
import type { Workspace } from "./tool.ts";

const MAX_HEADING_CHARS = 100;

export function newOutputPath(outputDir: string, extension: string): string {
  return join(outputDir, `${randomUUID().slice(0, 8)}.${extension}`);
}

/** Markdown as it is, if it fits. Otherwise it is saved, and this is its outline and its start. */
export function wholeOrOutline(markdown: string, { cap, outputDir, secrets }: Workspace): string {
  const text = secrets.mask(markdown);
  if (text.length <= cap.chars && cap.share(text) <= cap.page) return text;
  const path = newOutputPath(outputDir, "md");
  try {
    writeAtomically(path, text, { mode: 0o600 });
  } catch (error) {
    throw fileError(`save the text as ${path}`, error);
  }
  const lines = text.split("\n");
  const headings = lines.flatMap((line, index) =>
    /^#{1,3} /.test(line) ? `${index + 1}|${cutLine(line, MAX_HEADING_CHARS)}` : [],
  );
  const whole = headings.join("\n");
  const outline = cap.head(whole, cap.page / 2);
  const more = outline === whole ? "" : "\n[The outline goes on: grep the file for ^#.]";
  return [
    `[Too long to show: ${counted(lines.length, "line")}, saved in ${path}. Use read_file or grep on that.]`,
    ...(outline ? [`Outline, by line:\n${outline}${more}`] : []),
    `It begins:\n${cap.head(text, cap.page / 3)}`,
  ].join("\n\n");
}
