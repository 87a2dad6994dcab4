import { basename, dirname, join, sep } from "node:path";
import picomatch from "picomatch";
import { IcodeError } from "../../base/problem.ts";
import { inspect } from "../files/inspect.ts";
import { notFound } from "../files/not-found.ts";
import { locate } from "../files/target.ts";
import type { Outcome, Plan, Workspace } from "../tool.ts";
import { type Ending, readRecords } from "./records.ts";

const TIMEOUT_MS = 30_000;

/** The files that one search covers. ripgrep prints their paths relative to a folder of its own. */
export interface Scope {
  /** Whether the pattern takes in a file that ripgrep printed. */
  admits(printed: string): boolean;
  /** Absolute. */
  pathOf(printed: string): string;
  ripgrep(args: readonly string[], separator: "\n" | "\0", take: (record: string) => boolean): Promise<Ending>;
  /** Hands over each file as it was printed, until `take` returns false. */
  list(take: (printed: string) => boolean): Promise<Ending>;
  /** Whether it is a single file, named by the call. */
  isFile: boolean;
}

/**
 * The pattern is matched here because ripgrep's own `--glob` outranks ignore files: `**` would take in all of
 * node_modules. Its leading folders become the place to search, which is how a hidden or ignored one is named.
 */
export function planSearch(
  { path, pattern = "" }: { path: string; pattern?: string },
  workspace: Workspace,
  search: (scope: Scope) => Promise<Outcome>,
): Plan {
  const { cwd, env, secrets, settings } = workspace;
  const [, folders = "", rest = ""] = /^((?:[^*?[{!/]*\/)*)(.*)$/s.exec(pattern) ?? [];
  const target = locate(/^~?\//.test(folders) ? folders : join(path, folders || "."), workspace);
  const stats = inspect(target.real, cwd);
  if (!stats) throw notFound(target.real, cwd);
  const isFile = stats.isFile();
  const folder = isFile ? dirname(target.real) : target.real;

  const negated = rest.startsWith("!");
  const glob = rest.slice(negated ? 1 : 0) || "**";
  const whole = pattern.includes("/") ? glob : `**/${glob}`;
  const matches = picomatch(whole, { windows: sep === "\\" });
  const selection = ["--no-config", "--no-require-git", "--no-messages", "--null"];
  if (!negated && /(^|[/{,])\./.test(glob)) selection.push("--hidden", "--glob=!.git");
  if (!settings["tools.search.respect_gitignore"]) selection.push("--no-ignore-vcs");
  // Spares ripgrep the files that could never be admitted, by as much of the name as both match in the same way.
  const name = /(?:^|\/)((?:[\w.-]|\*(?!\*)|\{[\w.-]+(?:,[\w.-]+)+\})+)$/.exec(glob)?.[1] ?? /\*\.\w+$/.exec(glob)?.[0];
  if (name && !negated) selection.push(`--type-add=wanted:${name}`, "--type=wanted");

  // Matching would add as much time as ripgrep itself takes, and for the commonest patterns it has done the work.
  const admitsAll = !negated && /^\*\*(\/\*(\.\w+)?|\/\*\*)?$/.test(whole);

  const run: Plan["run"] = async ({ signal }): Promise<Outcome> => {
    const rgPath = await findRipgrep();
    const source = { cwd: folder, env: secrets.strip(env), signal, timeoutMs: TIMEOUT_MS };
    const scope: Scope = {
      isFile,
      admits: (printed) =>
        isFile || (admitsAll && !printed.includes(`${sep}.`)) || matches(printed.slice(2)) !== negated,
      pathOf: (printed) => join(folder, printed),
      ripgrep: (args, separator, take) =>
        readRecords(
          rgPath,
          [...selection, ...args, `./${isFile ? basename(target.real) : ""}`],
          { ...source, separator },
          take,
        ),
      list: (take) => scope.ripgrep(["--files"], "\0", (printed) => !scope.admits(printed) || take(printed)),
    };
    return search(scope);
  };
  return {
    findings: workspace.policy.read(target, true),
    subject: () => ({ kind: "read", path: target.real }),
    basis: target.real,
    run,
  };
}

export async function findRipgrep(): Promise<string> {
  try {
    return (await import("@vscode/ripgrep")).rgPath;
  } catch {
    const advice = "Search with a command for now, and reinstall icode with its optional dependencies.";
    throw new IcodeError("no_ripgrep", `ripgrep is not installed. ${advice}`);
  }
}
