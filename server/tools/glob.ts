import * as z from "zod";
import { systemString } from "./arguments.ts";
import { counted } from "./cap.ts";
import { shortPath } from "./files/target.ts";
import { described } from "./phrases.ts";
import { MAX_RESULTS, maxResultsSchema, SKIPPED_NOTE, TIMEOUT_NOTE } from "./search/results.ts";
import { defineTool, type Outcome, type Plan } from "./tool.ts";

export const glob = defineTool({
  name: "glob",
  kind: "search",
  description: described(
    "Find files by name, such as `src/**/*.{ts,js}`.",
    "A pattern without `/` matches at any depth. Skips hidden and ignored paths unless named.",
  ),
  input: z.strictObject({ pattern: systemString, path: systemString.default("."), max_results: maxResultsSchema }),
  labelledBy: "pattern",
  async plan({ pattern, path, max_results }, workspace): Promise<Plan> {
    const { planSearch } = await import("./search/scope.ts");
    const most = Math.min(max_results, MAX_RESULTS);
    return planSearch({ path, pattern }, workspace, async (scope): Promise<Outcome> => {
      // Files arrive in no order. Keeping the first few by name gives the same answer each time, in flat memory.
      let first: string[] = [];
      let last: string | undefined;
      let total = 0;
      const { code } = await scope.list((printed) => {
        total++;
        if (last !== undefined && printed > last) return true;
        if (first.push(printed) > 2 * most) {
          first = first.sort().slice(0, most);
          last = first.at(-1);
        }
        return true;
      });
      const lines = first
        .sort()
        .slice(0, most)
        .map((printed) => shortPath(scope.pathOf(printed), workspace.cwd));
      if (total === 0) lines.push(`No files match. ${SKIPPED_NOTE}`);
      if (total > most) lines.push(`[${most} of ${total} files. Narrow the pattern or the path to see others.]`);
      if (code === null) lines.push(TIMEOUT_NOTE);
      return { text: lines.join("\n"), view: { kind: "summary", summary: counted(total, "file") } };
    });
  },
});
