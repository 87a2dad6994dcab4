import * as z from "zod";
import { IcodeError } from "../base/problem.ts";
import { systemString, wholeNumber } from "./arguments.ts";
import { counted, cutLine } from "./cap.ts";
import { shortPath } from "./files/target.ts";
import { described, type Summary } from "./phrases.ts";
import { MAX_RESULTS, maxResultsSchema, SKIPPED_NOTE, TIMEOUT_NOTE } from "./search/results.ts";
import type { Scope } from "./search/scope.ts";
import { defineTool, type Outcome, type Plan, type Workspace } from "./tool.ts";

const MAX_LINE_CHARS = 400;
const MAX_CONTEXT_LINES = 30;
const MAX_NAMED_FILES = 5;
// To name the sensitive files of a larger tree would take longer than the search itself.
const MAX_LISTED_FILES = 3000;
// ripgrep cuts lines far beyond what is shown, so that a secret is still whole when it is masked.
const FORMAT = [
  "--line-number",
  "--with-filename",
  "--no-heading",
  "--crlf",
  "--max-columns=4000",
  "--max-columns-preview",
];

const input = z.strictObject({
  pattern: systemString,
  path: systemString.default("."),
  glob: systemString.optional().describe("Only files that match, such as `*.ts`"),
  context_lines: wholeNumber(0).default(2),
  max_results: maxResultsSchema,
});

export const grep = defineTool({
  name: "grep",
  kind: "search",
  description: described(
    "Search file contents with a ripgrep regex; `(?i)` ignores case.",
    "Gives `N:match` and `N-context` lines by file. Skips hidden and ignored paths unless named.",
  ),
  input,
  labelledBy: "pattern",
  async plan(query, workspace): Promise<Plan> {
    const { planSearch } = await import("./search/scope.ts");
    return planSearch({ path: query.path, pattern: query.glob }, workspace, (scope) => search(query, scope, workspace));
  },
});

async function search(query: z.infer<typeof input>, scope: Scope, workspace: Workspace): Promise<Outcome> {
  const { cwd, policy, secrets, cap } = workspace;
  const most = Math.min(query.max_results, MAX_RESULTS);
  const context = Math.min(query.context_lines, MAX_CONTEXT_LINES);
  // A file that the call names has been through approval.
  const isSecret = (file: string): boolean => !scope.isFile && policy.secretAt(file) !== undefined;
  const files = new Map<string, string[]>();
  const leftOut: string[] = [];
  let listed = 0;
  let matches = 0;
  let room = cap.page;
  let full = false;
  let lastMatch = { file: "", number: 0 };

  const take = (record: string): boolean => {
    const [, printed = "", digits, mark, text = ""] = /^([^\0]*)\0(\d+)([:-])(.*?)\r?$/s.exec(record) ?? [];
    const file = printed && scope.admits(printed) && scope.pathOf(printed);
    if (!file || isSecret(file)) return true;
    const number = Number(digits);
    // Context that leads up to a match which will not be shown.
    if (matches === most && mark === "-" && (file !== lastMatch.file || number > lastMatch.number + context))
      return true;
    const name = shortPath(file, cwd);
    const line = `${number}${mark}${cutLine(secrets.mask(text), MAX_LINE_CHARS)}`;
    const lines = files.get(name) ?? [];
    room -= cap.share(lines.length === 0 ? `\n${name}\n${line}\n` : `${line}\n`);
    full = (room < 0 && matches > 0) || (mark === ":" && matches === most);
    if (full) return false;
    lines.push(line);
    files.set(name, lines);
    if (mark === ":") [matches, lastMatch] = [matches + 1, { file, number }];
    return true;
  };
  const [{ code, errors }] = await Promise.all([
    scope.ripgrep([...FORMAT, "--engine=auto", `--context=${context}`, `--regexp=${query.pattern}`], "\n", take),
    // Listed apart from the search: to name only the sensitive files that match would tell what they hold.
    scope.list((printed) => {
      const file = scope.pathOf(printed);
      if (isSecret(file)) leftOut.push(shortPath(file, cwd));
      return ++listed < MAX_LISTED_FILES;
    }),
  ]);
  if (code === 2 && matches === 0 && /regex|pattern|literal/i.test(errors)) {
    throw new IcodeError("bad_pattern", "The pattern is not a valid one-line regex. Escape ( [ { with \\.", errors);
  }

  const parts = [...files.keys()].sort().map((name) => [name, ...(files.get(name) ?? [])].join("\n"));
  if (parts.length === 0) parts.push(`No matches. ${SKIPPED_NOTE}`);
  if (full) parts.push(`[Stopped after ${matches}. Narrow the search, lower context_lines or raise max_results.]`);
  else if (code === null) parts.push(TIMEOUT_NOTE);
  if (listed === MAX_LISTED_FILES) parts.push("[Any sensitive files, such as keys, were not searched.]");
  else if (leftOut.length > 0) {
    const names = leftOut.sort().slice(0, MAX_NAMED_FILES).join(", ");
    parts.push(`[${counted(leftOut.length, "sensitive file")} not searched: ${names}]`);
  }
  const summary: Summary = `${full ? "first " : ""}${counted(matches, "match", "matches")}`;
  return { text: parts.join("\n\n"), view: { kind: "summary", summary } };
}
