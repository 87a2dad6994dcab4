import { basename, dirname, join, sep } from "node:path";
import picomatch from "picomatch";
import { IcodeError } from "../../base/problem.ts";
import { inspect, notFound } from "../files/inspect.ts";
import { locate } from "../files/target.ts";
import type { Outcome, Plan, Workspace } from "../tool.ts";
import { type Ending, readRecords } from "./records.ts";

const TIMEOUT_MS = 30_000;

/** The files that one search covers. ripgrep prints their paths relative to a folder of its own. */
export interface Scope {
  /** The absolute path of a file that ripgrep printed, unless the pattern leaves it out. */
  admit(printed: string): string | undefined;
  ripgrep(args: readonly string[], separator: "\n" | "\0", take: (record: string) => boolean): Promise<Ending>;
  /** Hands over the absolute path of each file. */
  list(take: (path: string) => void): Promise<Ending>;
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
  const { cwd, env, secrets } = workspace;
  const [, folders = "", rest = ""] = /^((?:[^*?[{!/]*\/)*)(.*)$/s.exec(pattern) ?? [];
  const target = locate(/^~?\//.test(folders) ? folders : join(path, folders || "."), workspace);
  const stats = inspect(target.real, cwd);
  if (!stats) throw notFound(target.real, cwd);
  const isFile = stats.isFile();
  const folder = isFile ? dirname(target.real) : target.real;

  const negated = rest.startsWith("!");
  const glob = rest.slice(negated ? 1 : 0) || "**";
  const matches = picomatch(pattern.includes("/") ? glob : `**/${glob}`, { windows: sep === "\\" });
  const selection = ["--no-config", "--no-require-git", "--no-messages", "--null"];
  if (!negated && /(^|[/{,])\./.test(glob)) selection.push("--hidden", "--glob=!.git");
  // Spares ripgrep the files that could never be admitted.
  const extension = negated ? undefined : /\*\.\w+$/.exec(glob)?.[0];
  if (extension) selection.push(`--type-add=wanted:${extension}`, "--type=wanted");

  const run: Plan["run"] = async ({ signal }): Promise<Outcome> => {
    const rgPath = await findRipgrep();
    const source = { cwd: folder, env: secrets.strip(env), signal, timeoutMs: TIMEOUT_MS };
    const scope: Scope = {
      isFile,
      admit: (printed) => (isFile || matches(printed.slice(2)) !== negated ? join(folder, printed) : undefined),
      ripgrep: (args, separator, take) =>
        readRecords(
          rgPath,
          [...selection, ...args, `./${isFile ? basename(target.real) : ""}`],
          { ...source, separator },
          take,
        ),
      list: (take) =>
        scope.ripgrep(["--files"], "\0", (printed) => {
          const file = scope.admit(printed);
          if (file) take(file);
          return true;
        }),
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
