import * as z from "zod";
import { fileError, IcodeError } from "../base/problem.ts";
import { systemString, wholeNumber } from "./arguments.ts";
import { counted, cutLine, PAGE_CHARS } from "./cap.ts";
import { inspectFile, notFound, stampOf } from "./files/inspect.ts";
import { scanLines } from "./files/lines.ts";
import { locate, shortPath } from "./files/target.ts";
import { defineTool, type Outcome, type Plan } from "./tool.ts";

const MAX_LINE_CHARS = 2048;

export const readFile = defineTool({
  name: "read_file",
  kind: "filesystem.read",
  description:
    "Read a text file as numbered lines, `N|text`. A long file comes in parts. " +
    `Lines are cut at ${MAX_LINE_CHARS} characters unless limit is 1.`,
  input: z.strictObject({
    path: systemString,
    offset: wholeNumber(0).default(1).describe("First line"),
    limit: wholeNumber(1).default(2000).describe("Most lines to read"),
  }),
  labelledBy: "path",
  plan({ path, offset, limit }, workspace): Plan {
    const { cwd, secrets } = workspace;
    const target = locate(path, workspace);
    const name = shortPath(target.real, cwd);
    const stats = inspectFile(target.real, cwd);
    if (!stats) throw notFound(target.real, cwd);
    const first = Math.max(offset, 1);

    const run: Plan["run"] = async ({ signal }): Promise<Outcome> => {
      const lines: string[] = [];
      let room = PAGE_CHARS;
      let cut = false;
      const total = await scanLines({ path: target.real, name }, first, signal, (line, number) => {
        const whole = secrets.mask(line);
        const shown = cutLine(whole, limit === 1 ? PAGE_CHARS : MAX_LINE_CHARS);
        room -= `${number}|\n`.length + shown.length;
        if (room < 0 && lines.length > 0) return false;
        cut ||= shown !== whole;
        return lines.push(`${number}|${shown}`) < limit;
      }).catch((error: unknown) => {
        throw fileError(`read ${name}`, error);
      });
      if (total && first > total) {
        throw new IcodeError("past_end", `${name} has only ${counted(total, "line")}. Use a smaller offset.`);
      }
      workspace.seen.set(target.real, stampOf(stats));

      const next = first + lines.length;
      const more = total === undefined || next <= total;
      const heading = `${name}: ${total === undefined ? "" : `${counted(total, "line")}, `}${counted(stats.size, "byte")}`;
      const text = [heading, ...lines];
      if (cut && limit === 1) text.push("[To see the rest of this line, use a command such as cut -c.]");
      else if (cut) text.push("[To see more of a cut line, read it with limit=1.]");
      if (more) text.push(`[Continue with offset=${next}.]`);
      const summary =
        lines.length > 0 && (more || first > 1) ? `lines ${first}–${next - 1}` : counted(lines.length, "line");
      return { text: text.join("\n"), view: { kind: "summary", summary } };
    };
    return {
      findings: workspace.policy.read(target),
      subject: () => ({ kind: "read", path: target.real }),
      basis: target.real,
      run,
    };
  },
});
