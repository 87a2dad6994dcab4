import { existsSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, isAbsolute, resolve } from "node:path";
import { type AndOr, type Command, forEachChild, parse, type Redirect, type SyntaxNode, type Word } from "unbash";
import type { Env } from "../../../base/home.ts";
import { attempt, isWithin, realPath, targetIn, userHome } from "../../files/target.ts";
import type { Finding, PathPolicy } from "../paths.ts";
import { gitSafeguards, judgeGit } from "./git.ts";
import { judgeInvocation, judgeMention, judgeVariable, type Mention, nestedScripts } from "./mentions.ts";
import { PROGRAMS, type Usage } from "./programs.ts";
import { type Probe, reach } from "./reach.ts";
import { type Dialect, type Expansion, expandWord } from "./words.ts";

const MAX_FOLDERS = 8;
const MAX_NESTING = 4;
const MAX_FINDINGS_OF_A_KIND = 5;
const STREAMS = /^(-|\/dev\/(null|stdin|stdout|stderr))$/;
// These make a shell or a read-only program run, or read, something that the command does not name.
const STEERING =
  /^(BASH_ENV|ENV|BASH_FUNC_.*|BASHOPTS|SHELLOPTS|CDPATH|GLOBIGNORE|POSIXLY_CORRECT|GREP_OPTIONS|RIPGREP_CONFIG_PATH)$/;
// The value of such an option is a path to leave alone.
const FILTER_OPTION = /^--?(exclude|ignore|i?name|i?path)[\w-]*(=|$)/;
/** Syntax that does nothing by itself. Whether a word can be relied on is decided where it is used. */
const INERT =
  /^(Script|Statement|CompoundList|BraceGroup|Redirected|Negation|FileDescriptor|HereDoc\w*|HereString|Word|Literal|Glob|(Single|Double)Quoted|(Simple|Brace)Expansion)$/;

export interface CommandContext {
  /** The session's working directory. */
  cwd: string;
  /** Where the command starts. */
  workdir: string;
  env: Env;
  /** Undefined for a shell whose syntax we do not parse. */
  dialect: Dialect | undefined;
  policy: PathPolicy;
  signal: AbortSignal;
}

export interface Judgement {
  findings: Finding[];
  /** What to run. For a read-only command, this switches off whatever could make it more than that. */
  command: string;
  env: Env;
}

export async function judgeCommand(command: string, context: CommandContext): Promise<Judgement> {
  const { dialect, policy, workdir } = context;
  const plain = Object.fromEntries(Object.entries(context.env).filter(([name]) => !STEERING.test(name)));
  const env = { ...plain, ...gitSafeguards(plain) };
  const judge = new Judge({ ...context, env });
  if (!dialect) {
    judge.doubt("Commands for this shell are never taken to be read-only.");
    if (/\benv:(\s|\*|$)/i.test(command)) judge.findings.push(...judgeInvocation(["printenv"], env));
    for (const [, name = ""] of command.matchAll(/(?:\$env:|%)(\w+)/gi))
      judge.findings.push(...judgeVariable(name, env));
  }
  await judge.script(dialect ? command : command.replaceAll("\\", "/"), [workdir]);

  const { reason, insertions } = judge;
  if (reason) {
    const mentioned = [...judge.mentions.values()].flatMap((mention) => judgeMention(mention, policy, env));
    return {
      findings: distinct([...judge.findings, ...mentioned, { kind: "command", text: reason }]),
      command,
      env: context.env,
    };
  }
  const guarded = [...insertions]
    .sort(([a], [b]) => b - a)
    .reduce((text, [at, options]) => text.slice(0, at) + options + text.slice(at), command);
  return { findings: distinct(judge.findings), command: guarded, env };
}

/** Outside reads are all kept, since approving each opens up a folder. */
function distinct(findings: Finding[]): Finding[] {
  const byKey = new Map(
    findings.map((finding) => [finding.grant ? JSON.stringify(finding.grant) : finding.text, finding]),
  );
  let sensitive = 0;
  return [...byKey.values()].filter(({ kind }) => kind !== "sensitive" || ++sensitive <= MAX_FINDINGS_OF_A_KIND);
}

/** The folders that the shell may be in at one point of a script. */
type Folders = readonly string[];

/** Walks all of a script, also past its first doubtful part: a later one may name something sensitive. */
class Judge {
  readonly findings: Finding[] = [];
  /** Checked only if the script turns out not to be read-only: `echo .env` is harmless until it is piped to xargs. */
  readonly mentions = new Map<string, Mention>();
  /** Text to add to the command, by offset. */
  readonly insertions = new Map<number, string>();
  /** Why the script is not known to be read-only. */
  reason: string | undefined;
  readonly #context: CommandContext;
  #nesting = 0;

  constructor(context: CommandContext) {
    this.#context = context;
  }

  doubt(reason: string): void {
    this.reason ??= reason;
  }

  async script(source: string, folders: Folders): Promise<void> {
    const script = parse(source);
    // The tree of a broken script may lack some of its words.
    if (script.errors?.length || this.#nesting === MAX_NESTING) this.#mention(source, folders, "read");
    if (this.#nesting === MAX_NESTING) return;
    this.#nesting++;
    await this.#visit(script, folders);
    this.#nesting--;
  }

  /** Gives the folders that the shell may be in afterwards. */
  async #visit(node: SyntaxNode, folders: Folders): Promise<Folders> {
    switch (node.type) {
      case "Command":
        return this.#command(node, folders);
      case "AndOr":
        return this.#andOr(node, folders);
      case "Pipeline": {
        let last = folders;
        for (const part of [...node.prefixes, ...node.commands]) last = await this.#visit(part, folders);
        // zsh runs the last part in the shell itself.
        return this.#either(folders, last);
      }
      case "Subshell":
        await this.#visit(node.body, folders);
        return folders;
      case "Redirected":
        for (const redirect of node.redirects) await this.#visit(redirect, folders);
        return this.#either(folders, await this.#visit(node.command, folders));
      case "Redirect":
        for (const folder of folders) this.#redirect(node, folder);
        break;
      case "Script":
        if (node.errors?.length) this.doubt("It could not be parsed.");
        break;
      case "Statement":
        if (node.background) this.doubt("It starts something in the background.");
        break;
      case "Word":
        for (const folder of folders) {
          const values = this.#expand(node, folder)?.values ?? [node.value];
          for (const value of values) this.#mention(value, [folder], "read");
        }
        break;
      case "HereDocBody":
        this.#mention(node.text, folders, "read");
        break;
      case "SimpleExpansion":
      case "ParameterExpansion":
        this.findings.push(...judgeVariable(/\w+/.exec(node.text)?.[0] ?? "", this.#context.env));
        if (!/^\$\{?(\w+|\?)\}?$/.test(node.text)) this.doubt(`The value of ${node.text} cannot be known beforehand.`);
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
        this.doubt("It holds a substitution, which runs another command.");
        if (node.script) await this.#visit(node.script, folders);
        else this.#mention(node.text, folders, "read");
        return folders;
      case "Assignment":
        this.doubt(`It sets ${node.name}, which can change what a program does.`);
        break;
      default:
        if (!INERT.test(node.type)) this.doubt("It is more than a plain list of commands.");
    }
    return this.#children(node, folders);
  }

  async #children(node: SyntaxNode, folders: Folders): Promise<Folders> {
    const children: SyntaxNode[] = [];
    forEachChild(node, (child) => children.push(child));
    let current = folders;
    for (const child of children) current = await this.#visit(child, current);
    return current;
  }

  async #andOr({ commands, operators }: AndOr, folders: Folders): Promise<Folders> {
    let current = folders;
    let any: Folders = [];
    for (const [index, command] of commands.entries()) {
      // In a chain of `&&` alone, a part runs only if all before it did.
      current = await this.#visit(command, operators.slice(0, index).includes("||") ? any : current);
      any = this.#either(any, current);
    }
    return any;
  }

  async #command(node: Command, folders: Folders): Promise<Folders> {
    let after: Folders = [];
    for (const folder of folders) after = this.#either(after, await this.#invocation(node, folder));
    await this.#children(node, folders);
    return after;
  }

  async #invocation(node: Command, folder: string): Promise<Folders> {
    const words = [node.name, ...node.args].filter((word) => word?.type === "Word");
    const expansions = words.map((word) => this.#expand(word, folder));
    const argv = words.flatMap((word, at) => expansions[at]?.values ?? word.value);
    const [name = "", ...args] = argv;
    if (name === "cd") return this.#changeFolder(args, folder, node.redirects.length > 0);

    const probe = this.#probe(folder);
    const usage =
      this.#isShadowed(name, folder) || (name === "printf" && probe.dialect === "zsh")
        ? undefined
        : PROGRAMS.get(name)?.(args);
    if (usage) {
      await this.#use(usage, new Set(expansions.flatMap((expansion) => expansion?.matched ?? [])), probe);
      return [folder];
    }
    if (name === "git" && !expansions.includes(undefined) && !this.#isShadowed(name, folder)) {
      const reading = await judgeGit(args, probe);
      const leading = expansions.slice(0, (reading?.insert.after ?? 0) + 2);
      const subcommand = words[leading.length - 1];
      if (reading && subcommand && leading.every((expansion) => expansion?.values.length === 1)) {
        this.findings.push(...reading.findings);
        this.insertions.set(subcommand.end, reading.insert.options.map((option) => ` ${option}`).join(""));
        return [folder];
      }
    }

    const known = PROGRAMS.has(name) || name === "git";
    if (name)
      this.doubt(
        known ? `${name} is not known to only read, as it is used here.` : `${name} is not a known read-only program.`,
      );
    else this.doubt("It is more than a plain list of commands.");
    if (words.length === node.args.length + 1) this.findings.push(...judgeInvocation(argv, probe.env));
    args.forEach((arg, at) => {
      const isLeftAlone =
        name === "source" || name === "." || FILTER_OPTION.test(arg) || FILTER_OPTION.test(args[at - 1] ?? "");
      if (!isLeftAlone) this.#mention(arg, [folder], "write");
    });
    const input = node.redirects.flatMap((from) =>
      from.type === "HereDoc" ? from.body.text : from.type === "HereString" ? (from.target?.value ?? []) : [],
    );
    for (const script of nestedScripts(argv, input)) await this.script(script, [folder]);
    return [folder];
  }

  async #use({ reads = [], lists = [], deep, descent }: Usage, matched: Set<string>, probe: Probe): Promise<void> {
    const { folder, policy } = probe;
    for (const path of lists.filter((path) => !STREAMS.test(path))) {
      // `ls *` shows no more of a key file than `ls` does.
      const findings = policy.read(targetIn(folder, path), deep);
      this.findings.push(...findings.filter(({ kind }) => kind !== "sensitive" || !matched.has(path)));
    }
    if (reads.length === 0) return;
    // The locale decides the order of matches, and so which of them a program takes for its pattern.
    for (const path of new Set([...reads, ...matched])) {
      if (STREAMS.test(path)) continue;
      this.findings.push(...policy.read(targetIn(folder, path), descent !== undefined));
      const below = descent ? await reach(path, descent, probe) : [];
      if (below) this.findings.push(...below);
      else this.doubt(`Not all the files below ${path} could be checked for secrets.`);
    }
  }

  #changeFolder(args: readonly string[], folder: string, mayFail: boolean): Folders {
    const [path = userHome(this.#context.env), ...others] = args;
    // `cd` folds `..` away before it follows links.
    const next = resolve(folder, path);
    const exists = attempt(() => statSync(`${next}/.`).isDirectory() && existsSync(targetIn(folder, path).real));
    if (exists && others.length === 0 && !/^[-+]/.test(path)) return mayFail ? [folder, next] : [next];
    this.doubt("Where cd leads cannot be known beforehand.");
    return [folder, next];
  }

  #redirect({ operator, target: word, descriptor }: Redirect, folder: string): void {
    const { policy, dialect } = this.#context;
    // To a plain sh, `a &>x b` is two commands.
    if (
      dialect === "sh" &&
      (operator.startsWith("&") || (descriptor?.type === "FileDescriptor" && descriptor.value > 9))
    ) {
      this.doubt(`This shell does not read ${operator} as bash does.`);
    }
    if (!word || (operator.endsWith("&") && /^([012]|-)$/.test(word.text))) return;
    for (const path of this.#expand(word, folder)?.values ?? [word.value]) {
      if (path !== "-" && STREAMS.test(path)) continue;
      const target = targetIn(folder, path);
      if (/^\/dev\/(tcp|udp)\//.test(path)) this.doubt("It opens a network connection.");
      else if (operator === "<") this.findings.push(...policy.read(target));
      else {
        this.doubt(`It writes to ${path}.`);
        this.findings.push(...policy.sensitive(target, "write"));
        const isScratch = ["/dev", realPath("/tmp"), realPath(tmpdir())].some((scratch) =>
          isWithin(scratch, target.real),
        );
        if (!isScratch) this.findings.push(...policy.outsideWrite(target));
      }
    }
  }

  /** A program in the project may have been written without approval, whatever it is called. */
  #isShadowed(name: string, folder: string): boolean {
    const { env, cwd } = this.#context;
    // From the home folder or above, the system's own programs lie inside the working directory.
    const isOurs = (entry: string): boolean =>
      !isAbsolute(entry) || (isWithin(cwd, entry) && !isWithin(cwd, userHome(env)));
    return (env.PATH ?? "").split(delimiter).some((entry) => isOurs(entry) && existsSync(resolve(folder, entry, name)));
  }

  #expand(word: Word, folder: string): Expansion | undefined {
    const expansion = expandWord(word, this.#probe(folder));
    if (!expansion && !/\$\(|`|[<>]\(/.test(word.text))
      this.doubt(`What ${word.text.slice(0, 60)} stands for cannot be known beforehand.`);
    else if (!expansion) this.doubt("It holds a substitution, which runs another command.");
    return expansion;
  }

  #probe(folder: string): Probe {
    const { env, dialect = "sh", policy, signal } = this.#context;
    return { folder, env, dialect, policy, signal };
  }

  #mention(text: string, folders: Folders, access: Mention["access"]): void {
    for (const folder of folders) this.mentions.set([folder, access, text].join("\0"), { text, folder, access });
  }

  #either(a: Folders, b: Folders): Folders {
    const folders = [...new Set([...a, ...b])];
    if (folders.length > MAX_FOLDERS) this.doubt("It changes folder too often to follow.");
    return folders.slice(-MAX_FOLDERS);
  }
}
