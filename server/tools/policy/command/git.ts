import { join } from "node:path";
import type { Env } from "../../../base/home.ts";
import { realPath } from "../../files/target.ts";
import { readRecords } from "../../search/records.ts";
import type { Finding } from "../paths.ts";
import { configHoldsCredential, configOf, repositoryRoot } from "../repository.ts";
import { parseOptions } from "./options.ts";
import { commandTarget } from "./place.ts";
import { PROBE_TIMEOUT_MS, type Probe, reached } from "./reach.ts";

// Each of these lets a repository's configuration name a program for git to run.
const SETTINGS = Object.entries({
  "core.fsmonitor": "false",
  "core.hooksPath": "/dev/null",
  "diff.submodule": "short",
  "gpg.program": "false",
  "gpg.ssh.program": "false",
  "gpg.x509.program": "false",
  "log.showSignature": "false",
  "protocol.allow": "never",
  // Otherwise a folder of ordinary files, which need no approval to write, could pass for a repository.
  "safe.bareRepository": "explicit",
});

const NO_DRIVERS = ["--no-ext-diff", "--no-textconv"];
const WITH_DIFFS = /^(diff|log|show|blame)$/;
const READERS =
  /^(status|diff|log|show|blame|shortlog|describe|rev-parse|rev-list|merge-base|ls-files|ls-tree|show-ref|check-ignore)$/;
const READS_WORK_TREE = /^(status|diff|blame|describe|ls-files)$/;

/** Subcommands that also change things, with the arguments under which they only list. */
const LISTINGS = new Map([
  [
    "branch",
    /^((-[arv]+|--(all|remotes|verbose|show-current|list|no-color|(sort|format)=\S+|(contains|merged|no-merged)( \w\S*)?))( |$))*$/,
  ],
  ["tag", /^((-n\d*|--sort=\S+|(-l|--list)( [^-\s]\S*)?)( |$))*$/],
  ["stash", /^list$/],
  ["worktree", /^list$/],
  ["remote", /^(-v|--verbose|get-url \w+)?$/],
]);

const GRAMMAR = {
  refused:
    "O X help output ext-diff textconv no-index show-signature submodule remerge-diff diff-merges alternate-refs " +
    "line-prefix contents ignore-revs-file exclude-from exclude-per-directory stdin",
  flags: "text exclude",
  valued: "S G",
};

// `status -v` shows a diff and cannot be kept from its drivers; `blame -S` reads a file.
// A copy is shown against its source, which may be a file that has not changed.
const COPIES = " C find-copies find-copies-harder";
const ALSO_REFUSED: Record<string, string> = {
  status: " v verbose",
  blame: " S",
  diff: COPIES,
  log: COPIES,
  show: COPIES,
};

const FOR_NAMES = ["--name-only", "-z", "--format=", "--no-renames", "--no-relative"];
const SPOILS_NAMES = /^(-M|--(find-r|relative|exit-code|check))/;
const NAMES_ONLY = /^(-s|--(stat(=.*)?|numstat|shortstat|name-only|name-status|summary|no-patch|quiet))$/;
const LAYOUT = /^--(oneline|graph|(pretty|format)(=.*)?)$/;
const SELECTING_FLAG =
  /^(-n?\d+|--|--(all|cached|staged|decorate|reverse|follow|first-parent|(no-)?merges|no-color|abbrev-commit))$/;
const SELECTING_VALUED = /^(-n|--(author|grep|since|until|after|before|date|max-count)(=.*)?)$/;
const OTHER_FLAG = /^([^-]|--[^=]+=|-[pwb]$|-U\d|--(patch|color|word-diff|no-renames)$)/;
/** The options that are left out when git is asked for names. */
const DROPPED = [NAMES_ONLY, LAYOUT, SPOILS_NAMES];

const isAny = (patterns: RegExp[], arg: string): boolean => patterns.some((pattern) => pattern.test(arg));

export function gitSafeguards(env: Env): Env {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const settings = SETTINGS.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return {
    ...Object.fromEntries(settings),
    GIT_CONFIG_COUNT: String(first + SETTINGS.length),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_ALLOW_PROTOCOL: "none",
  };
}

export interface GitReading {
  findings: Finding[];
  /** The index of the subcommand, and the options that must follow it. */
  insert: { after: number; options: string[] };
}

/** Undefined unless git will only read. */
export async function judgeGit(args: readonly string[], start: Probe): Promise<GitReading | undefined> {
  const { folder, at } = findSubcommand(args, start);
  const [subcommand = "", ...rest] = args.slice(at);
  const probe = { ...start, folder };
  const { policy } = probe;
  const root = repositoryRoot(folder);
  const findings = policy.read(commandTarget(folder, "."), true);
  const reading = { findings, insert: { after: at, options: WITH_DIFFS.test(subcommand) ? NO_DRIVERS : [] } };

  if (subcommand === "--version" && rest.length === 0) return reading;
  if (LISTINGS.get(subcommand)?.test(rest.join(" ")) && !rest.some((arg) => /^$|\s/.test(arg))) {
    return reading;
  }
  const operands = readerOperands(subcommand, rest);
  if (!operands) return undefined;
  // Outside a repository, `git diff` compares any two folders.
  if (!root) return subcommand === "diff" ? undefined : reading;

  for (const operand of operands) findings.push(...policy.read(commandTarget(folder, operand)));
  // REV:path, :stage:path and -L range:path. `:!path` leaves a path out.
  for (const arg of rest.filter((arg) => arg.includes(":") && !/^(:[!^]|--)/.test(arg))) {
    findings.push(...policy.sensitive(commandTarget(root, arg.slice(arg.lastIndexOf(":") + 1)), "read"));
  }
  if (READS_WORK_TREE.test(subcommand) && (await hasOwnFilter(probe))) return undefined;
  if (/^(show|diff)$/.test(subcommand) && !(await areCommits(operands, probe))) return undefined;
  const onlyBlobs = subcommand === "show" && rest.length > 0 && rest.every((arg) => /^[\w~^./-]*:[^/]/.test(arg));
  if (findings.some(({ kind }) => kind === "sensitive") || onlyBlobs || !showsPatch(subcommand, rest)) return reading;

  const shown = await patchFindings(subcommand, rest, root, probe);
  return shown && { ...reading, findings: [...findings, ...shown] };
}

/** `git remote` and `git config` print the repository's configuration without naming its file. */
export function configFindings(args: readonly string[], start: Probe): Finding[] {
  const { folder, at } = findSubcommand(args, start);
  const root = args[at] === "remote" || args[at] === "config" ? repositoryRoot(folder) : undefined;
  if (!root) return [];
  const own = reached(commandTarget(root, configOf(root)), start.policy);
  const text = "git's configuration holds a credential, which it may print.";
  return own.length === 0 && configHoldsCredential(root, start.env) ? [{ kind: "sensitive", text }] : own;
}

/** Its index, past the harmless options, and the folder that `-C` leads to. */
function findSubcommand(args: readonly string[], start: Probe): { folder: string; at: number } {
  let folder = realPath(start.folder);
  let at = 0;
  for (; /^(-C|-P|--no-pager|--no-optional-locks)$/.test(args[at] ?? ""); at++) {
    if (args[at] === "-C") folder = commandTarget(folder, args[++at] ?? "").real;
  }
  return { folder, at };
}

/** Undefined unless the subcommand only reads, and no option changes that. */
function readerOperands(subcommand: string, args: readonly string[]): string[] | undefined {
  if (!READERS.test(subcommand)) return undefined;
  const grammar = { ...GRAMMAR, refused: GRAMMAR.refused + (ALSO_REFUSED[subcommand] ?? "") };
  // In `--author --stat`, the second is only a value, and the patch is shown after all.
  const mayBeValue = (arg: string, at: number): boolean =>
    at > 0 && isAny(DROPPED, arg) && !isAny([...DROPPED, SELECTING_FLAG, OTHER_FLAG], args[at - 1] ?? "");
  if (WITH_DIFFS.test(subcommand) && args.some(mayBeValue)) return undefined;
  // git has too many options to know which take a value, so each argument must also pass by itself.
  return args.every((arg) => parseOptions([arg], grammar)) ? parseOptions(args, grammar)?.operands : undefined;
}

/** Asks the same command for names, to learn which files its patch would show. Undefined if it does not say. */
async function patchFindings(
  subcommand: string,
  args: readonly string[],
  root: string,
  probe: Probe,
): Promise<Finding[] | undefined> {
  const selecting = args.filter((arg) => !isAny(DROPPED, arg));
  let findings: Finding[] = [];
  const code = await askGit([subcommand, ...NO_DRIVERS, ...FOR_NAMES, ...selecting], probe, (name) => {
    const file = join(root, name.replace(/^\n/, ""));
    findings = probe.policy.sensitive({ named: file, real: file }, "read");
    return findings.length === 0;
  });
  return code === 0 || findings.length > 0 ? findings : undefined;
}

function showsPatch(subcommand: string, args: readonly string[]): boolean {
  if (!/^(diff|log|show)$/.test(subcommand)) return false;
  const options = args.filter((arg) => arg.startsWith("-"));
  if (options.some((arg) => !isAny([NAMES_ONLY, LAYOUT, SELECTING_FLAG, SELECTING_VALUED], arg))) return true;
  const beforePaths = args.slice(0, args.includes("--") ? args.indexOf("--") : args.length);
  return subcommand !== "log" && !beforePaths.some((arg) => NAMES_ONLY.test(arg));
}

/** An object id may stand for the content of any file. */
async function areCommits(operands: readonly string[], probe: Probe): Promise<boolean> {
  const commits = operands.filter((name) => /^[\da-f]{4,}(\^\{\w*\})?$/i.test(name)).map((id) => `${id}^{commit}`);
  return commits.length === 0 || (await askGit(["rev-parse", ...commits, "--"], probe, () => true)) === 0;
}

/** git runs clean filters on the work tree, and with them off would report changes that are not there. */
async function hasOwnFilter(probe: Probe): Promise<boolean> {
  const query = ["config", "-z", "--show-scope", "--get-regexp", String.raw`^filter\..*\.(clean|process)$`];
  let scope = "";
  const code = await askGit(query, probe, (record) => {
    const isOwn = /^(local|worktree)$/.test(scope) && !/\ngit-lfs (clean -- %f|filter-process)$/.test(record);
    scope = record;
    return !isOwn;
  });
  return code !== 0 && code !== 1;
}

/** The exit code; null if git was stopped or could not start. */
async function askGit(
  args: string[],
  { folder, env, signal }: Probe,
  take: (record: string) => boolean,
): Promise<number | null> {
  const source = { cwd: folder, env, signal, timeoutMs: PROBE_TIMEOUT_MS, separator: "\0" } as const;
  return readRecords("git", args, source, take).then(
    ({ code }) => code,
    () => null,
  );
}
