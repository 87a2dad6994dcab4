import { existsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, isAbsolute, resolve } from "node:path";
import type { Command, Redirect } from "unbash";
import { attempt, isWithin, realPath, targetIn, userHome } from "../../files/target.ts";
import { configFindings, judgeGit } from "./git.ts";
import { judgeInvocation, nestedScripts } from "./mentions.ts";
import { PROGRAMS, type Usage } from "./programs.ts";
import { type Probe, reach } from "./reach.ts";
import type { Folders, Review } from "./review.ts";

const STREAMS = /^(-|\/dev\/(null|stdin|stdout|stderr))$/;
// The value of such an option is a path to leave alone.
const FILTER_OPTION = /^--?(exclude|ignore|i?name|i?path)[\w-]*(=|$)/;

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
  if (name === "cd") return changeFolder(review, args, folder, node.redirects.length > 0);

  const probe = review.probe(folder);
  const usage =
    isShadowed(review, name, folder) || (name === "printf" && probe.dialect === "zsh")
      ? undefined
      : PROGRAMS.get(name)?.(args);
  if (usage) {
    await reviewUsage(review, usage, new Set(expansions.flatMap((expansion) => expansion?.matched ?? [])), probe);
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

async function reviewUsage(
  review: Review,
  { reads = [], lists = [], deep, descent }: Usage,
  matched: Set<string>,
  probe: Probe,
): Promise<void> {
  const { folder, policy } = probe;
  for (const path of lists.filter((path) => !STREAMS.test(path))) {
    // `ls *` shows no more of a key file than `ls` does.
    const findings = policy.read(targetIn(folder, path), deep);
    review.findings.push(...findings.filter(({ kind }) => kind !== "sensitive" || !matched.has(path)));
  }
  if (reads.length === 0) return;
  // The locale decides the order of matches, and so which of them a program takes for its pattern.
  for (const path of new Set([...reads, ...matched])) {
    if (STREAMS.test(path)) continue;
    review.findings.push(...policy.read(targetIn(folder, path), descent !== undefined));
    const below = descent ? await reach(path, descent, probe) : [];
    if (below) review.findings.push(...below);
    else
      review.findings.push({
        kind: "unchecked",
        text: `Not all the files below ${path} could be checked for secrets.`,
      });
  }
}

function changeFolder(review: Review, args: readonly string[], folder: string, mayFail: boolean): Folders {
  const [path = userHome(review.context.env), ...others] = args;
  // `cd` folds `..` away before it follows links.
  const next = resolve(folder, path);
  const exists = attempt(() => statSync(`${next}/.`).isDirectory() && existsSync(targetIn(folder, path).real));
  if (exists && others.length === 0 && !/^[-+]/.test(path)) return mayFail ? [folder, next] : [next];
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
  for (const path of review.expand(word, folder)?.values ?? [word.value]) {
    if (path === "/dev/stdin" ? operator === "<" : path !== "-" && STREAMS.test(path)) continue;
    const target = targetIn(folder, path);
    if (/^\/dev\/(tcp|udp)\//.test(path)) review.doubt("It opens a network connection.");
    else if (operator === "<") review.findings.push(...policy.read(target));
    else {
      review.doubt(`It writes to ${path}.`);
      review.findings.push(...policy.sensitive(target, "write"));
      const isScratch = ["/dev", realPath("/tmp"), realPath(tmpdir())].some((scratch) =>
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
    !isAbsolute(entry) || (isWithin(cwd, entry) && !isWithin(cwd, userHome(env)));
  return (env.PATH ?? "").split(delimiter).some((entry) => isOurs(entry) && existsSync(resolve(folder, entry, name)));
}
