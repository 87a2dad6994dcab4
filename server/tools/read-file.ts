import * as z from "zod";
import { fileError, IcodeError } from "../base/problem.ts";
import { systemString, wholeNumber } from "./arguments.ts";
import { counted, cutLine } from "./cap.ts";
import { stampOf } from "./files/inspect.ts";
import { scanLines } from "./files/lines.ts";
import { planRead } from "./files/read.ts";
import { described, type Summary } from "./phrases.ts";
import { defineTool, type Outcome } from "./tool.ts";

const MAX_LINE_CHARS = 2048;

export const readFile = defineTool({
  name: "read_file",
  kind: "filesystem.read",
  description: described(
    "Read a text file as numbered lines, `N|text`.",
    `A long file comes in parts. Lines are cut at ${MAX_LINE_CHARS} characters unless limit is 1.`,
  ),
  input: z.strictObject({
    path: systemString,
    offset: wholeNumber(0).default(1).describe("First line"),
    limit: wholeNumber(1).default(2000).describe("Most lines to read"),
  }),
  labelledBy: "path",
  plan: ({ path, offset, limit }, workspace) =>
    planRead(path, workspace, Number.POSITIVE_INFINITY, async (file, { signal }): Promise<Outcome> => {
      const { secrets, cap } = workspace;
      const { name, stats } = file;
      const first = Math.max(offset, 1);
      const lines: string[] = [];
      let room = cap.page;
      let cut = false;
      const most = limit === 1 ? cap.chars : MAX_LINE_CHARS;
      const total = await scanLines(file, first, signal, (line, number) => {
        const whole = secrets.mask(line);
        const shown = cutLine(whole, lines.length === 0 ? Math.min(cap.head(whole).length, most) : most);
        room -= cap.share(`${number}|${shown}\n`);
        if (room < 0 && lines.length > 0) return false;
        cut ||= shown !== whole;
        return lines.push(`${number}|${shown}`) < limit;
      }).catch((error: unknown) => {
        throw fileError(`read ${name}`, error);
      });
      if (total && first > total) {
        throw new IcodeError("past_end", `${name} has only ${counted(total, "line")}. Use a smaller offset.`);
      }

      const next = first + lines.length;
      const more = total === undefined || next <= total;
      const heading = `${name}: ${total === undefined ? "" : `${counted(total, "line")}, `}${counted(stats.size, "byte")}`;
      const text = [heading, ...lines];
      if (cut && limit === 1) text.push("[To see the rest of this line, use a command such as cut -c.]");
      else if (cut) text.push("[To see more of a cut line, read it with limit=1.]");
      if (lines.some((line) => line.includes("\ufffd"))) text.push("[\ufffd stands for a byte that is not UTF-8.]");
      if (more) text.push(`[Continue with offset=${next}.]`);
      const summary: Summary =
        lines.length > 0 && (more || first > 1) ? `lines ${first}–${next - 1}` : counted(lines.length, "line");
      return { text: text.join("\n"), view: { kind: "summary", summary }, seen: [file.path, stampOf(stats)] };
    }),
});
