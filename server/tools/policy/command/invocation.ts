import { existsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, isAbsolute, resolve } from "node:path";
import type { Command, Redirect, Word } from "unbash";
import { userHome } from "../../../base/home.ts";
import { attempt } from "../../../base/problem.ts";
import { isWithin, realPath } from "../../files/target.ts";
import { configFindings, judgeGit } from "./git.ts";
import { judgeInvocation, nestedScripts } from "./mentions.ts";
import { commandTarget } from "./place.ts";
import { PROGRAMS, type Usage } from "./programs.ts";
import { type Probe, reach } from "./reach.ts";
import type { Folders, Review } from "./review.ts";
import type { Expansion } from "./words.ts";

const STREAMS = /^(-|\/dev\/(null|stdin|stdout|stderr))$/;
// The value of such an option is a path to leave alone.
const FILTER_OPTION = /^--?(exclude|ignore|i?name|i?path)[\w-]*(=|$)/;
/** The programs that a reader looks up on the PATH in its turn. */
const HELPERS = new Map([
  ["egrep", ["grep"]],
  ["fgrep", ["grep"]],
  ["git", ["git-lfs", "false"]],
]);

/** Judges one program with its arguments. Gives the folders that the shell may be in afterwards. */
export async function reviewInvocation(
  review: Review,
  node: Command,
  folder: string,
  nested: (script: string) => Promise<void>,
): Promise<Folders> {
  const words = [node.name, ...node.args].filter((word) => word?.type === "Word");
  const expansions = words.map((word) => review.expand(word, folder));
  const argv = words.flatMap((word, at) => expansions[at]?.values ?? word.value);
  const [name = "", ...args] = argv;
  const matched = new Set(expansions.flatMap((expansion) => expansion?.matched ?? []));
  if (!/^(echo|printf|test|\[)$/.test(name)) for (const word of words) doubtExitCode(review, word);
  if (name === "cd") return changeFolder(review, args, folder, node.redirects.length > 0 || matched.size > 0);
  if (expansions[0]?.matched.length) review.doubt("A wildcard names the program.");

  const probe = review.probe(folder);
  const usage =
    isShadowed(review, name, folder) || (name === "printf" && probe.dialect === "zsh")
      ? undefined
      : PROGRAMS.get(name)?.(args);
  if (usage) {
    if (name !== "echo" && matched.size > 0 && !matchesOnlyPaths(expansions))
      review.doubt("A wildcard stands for more than paths.");
    await reviewUsage(review, usage, matched, probe);
    return [folder];
  }
  if (name === "git") review.findings.push(...configFindings(args, probe));
  if (name === "git" && !expansions.includes(undefined) && !isShadowed(review, name, folder)) {
    const reading = await judgeGit(args, probe);
    const leading = expansions.slice(0, (reading?.insert.after ?? 0) + 2);
    const subcommand = words[leading.length - 1];
    if (reading && subcommand && leading.every((expansion) => expansion?.values.length === 1)) {
      review.findings.push(...reading.findings);
      review.insertions.set(subcommand.end, reading.insert.options.map((option) => ` ${option}`).join(""));
      return [folder];
    }
  }

  const known = PROGRAMS.has(name) || name === "git";
  if (name)
    review.doubt(
      known ? `${name} is not known to only read, as it is used here.` : `${name} is not a known read-only program.`,
    );
  else review.doubt("It is more than a plain list of commands.");
  if (words.length === node.args.length + 1) review.findings.push(...judgeInvocation(argv, probe.env));
  args.forEach((arg, at) => {
    const isLeftAlone =
      name === "source" || name === "." || FILTER_OPTION.test(arg) || FILTER_OPTION.test(args[at - 1] ?? "");
    if (!isLeftAlone) review.mention(arg, [folder], "write");
  });
  for (const script of nestedScripts(argv, node.redirects)) await nested(script);
  return [folder];
}

/** `$?` is taken for 0, which will do only where its value cannot pick a file or an option. */
function doubtExitCode(review: Review, { text }: Word): void {
  if (/\$\{?\?/.test(text)) review.doubt("The value of $? cannot be known beforehand.");
}

/** The shell may find other matches than we do, or in another order. That is harmless only among a program's files. */
function matchesOnlyPaths(expansions: (Expansion | undefined)[]): boolean {
  const [name = "", ...marked] = expansions.flatMap((expansion, at) => {
    const matched = new Set(expansion?.matched);
    return expansion?.values.map((value, index) => (matched.has(value) ? `\0${at}.${index}` : value)) ?? [];
  });
  const { reads = [], lists = [] } = PROGRAMS.get(name)?.(marked) ?? {};
  const paths = new Set([...reads, ...lists]);
  return marked.every((arg) => !arg.startsWith("\0") || paths.has(arg));
}

async function reviewUsage(
  review: Review,
  { reads = [], lists = [], deep, descent }: Usage,
  matched: Set<string>,
  probe: Probe,
): Promise<void> {
  const { folder, policy } = probe;
  for (const path of lists.filter((path) => !STREAMS.test(path))) {
    // `ls *` shows no more of a key file than `ls` does.
    const findings = policy.read(commandTarget(folder, path), deep);
    review.findings.push(...findings.filter(({ kind }) => kind !== "sensitive" || !matched.has(path)));
  }
  for (const path of new Set(reads)) {
    if (STREAMS.test(path)) continue;
    review.findings.push(...policy.read(commandTarget(folder, path), descent !== undefined));
    if (descent) review.findings.push(...(await reach(path, descent, probe)));
  }
}

function changeFolder(review: Review, args: readonly string[], folder: string, mayFail: boolean): Folders {
  const [path = userHome(review.context.env), ...others] = args;
  // `cd` folds `..` away before it follows links.
  const next = resolve(folder, path);
  const exists = attempt(() => statSync(`${next}/.`).isDirectory() && existsSync(commandTarget(folder, path).real));
  const isOwnProcess = commandTarget(folder, next).real.startsWith("/proc/");
  if (exists && !isOwnProcess && others.length === 0 && !/^[-+]/.test(path)) return mayFail ? [folder, next] : [next];
  review.doubt("Where cd leads cannot be known beforehand.");
  return [folder, next];
}

export function reviewRedirect(review: Review, { operator, target: word, descriptor }: Redirect, folder: string): void {
  const { policy, dialect } = review.context;
  // To a plain sh, `a &>x b` is two commands.
  if (
    dialect === "sh" &&
    (operator.startsWith("&") || (descriptor?.type === "FileDescriptor" && descriptor.value > 9))
  ) {
    review.doubt(`This shell does not read ${operator} as bash does.`);
  }
  // Opening /dev/stdout opens whatever is behind it afresh, for writing. So no file may get there, even to be read.
  if (operator === "<" && descriptor?.type === "FileDescriptor" && descriptor.value > 0)
    review.doubt("It opens a file on a descriptor that could then be written to.");
  if (!word || (operator.endsWith("&") && /^[12-]$/.test(word.text))) return;
  doubtExitCode(review, word);
  for (const path of review.expand(word, folder)?.values ?? [word.value]) {
    if (path === "/dev/stdin" ? operator === "<" : path !== "-" && STREAMS.test(path)) continue;
    const target = commandTarget(folder, path);
    if (/^\/dev\/(tcp|udp)\//.test(path)) review.doubt("It opens a network connection.");
    else if (operator === "<") review.findings.push(...policy.read(target));
    else {
      review.doubt(`It writes to ${path}.`);
      review.findings.push(...policy.sensitive(target, "write"));
      const isScratch = ["/dev", "/proc/self/fd", realPath("/tmp"), realPath(tmpdir())].some((scratch) =>
        isWithin(scratch, target.real),
      );
      if (!isScratch) review.findings.push(...policy.outsideWrite(target));
    }
  }
}

/** A program in the project may have been written without approval, whatever it is called. */
function isShadowed(review: Review, name: string, folder: string): boolean {
  const { env, cwd } = review.context;
  // From the home folder or above, the system's own programs lie inside the working directory.
  const isOurs = (entry: string): boolean =>
    !isAbsolute(entry) || (isWithin(cwd, realPath(entry)) && !isWithin(cwd, userHome(env)));
  const holds = (entry: string): boolean =>
    [name, ...(HELPERS.get(name) ?? [])].some((program) => existsSync(resolve(folder, entry, program)));
  const key = `${folder}\0${name}`;
  const is =
    review.shadowed.get(key) ?? (env.PATH ?? "").split(delimiter).some((entry) => holds(entry) && isOurs(entry));
  review.shadowed.set(key, is);
  return is;
}
