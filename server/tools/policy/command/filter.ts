import { basename } from "node:path";
import { type Command, forEachChild, type SyntaxNode } from "unbash";
import { IcodeError } from "../../../base/problem.ts";
import type { ShellFilter } from "../../../config/agent-schema.ts";
import { isLauncher } from "./launchers.ts";
import { nestedScripts } from "./mentions.ts";
import { parseScript } from "./parse.ts";
import { type Dialect, literalOf } from "./words.ts";

const REDIRECTION = /^(Redirect|HereDoc|HereString)$/;
const SUBSHELL = /^(Subshell|Coproc|(Arithmetic)?CommandExpansion|ProcessSubstitution)$/;
// With one of these set, a listed name can stand for any program.
const STEERING = /^(PATH|path|BASH_ENV|ENV|LD_\w+|DYLD_\w+)$/;
const MAX_NESTING = 4;

/** Throws unless the agent's filter lets the command through. `doubt` is why it is not known to be read-only. */
export function enforceFilter(
  filter: ShellFilter,
  command: string,
  dialect: Dialect | undefined,
  doubt: string | undefined,
): void {
  if (filter.preset === "read_only" && doubt) {
    const advice = "Use plain readers such as ls, cat, grep, find or git log, or the read and search tools.";
    throw refusal(`This agent runs only commands that read. ${doubt} ${advice}`);
  }
  if (!filter.commands && filter.allow_redirections && filter.allow_subshells) return;
  if (!dialect) throw refusal("Commands for this shell cannot be checked against this agent's shell filter.");
  checkScript(command, filter, 0);
}

function refusal(why: string): IcodeError {
  return new IcodeError("shell_filter", `Not run. ${why}`);
}

function unknowable(what: string): IcodeError {
  return refusal(`${what}, so this agent's shell filter cannot check it. Write it out plainly.`);
}

function checkScript(source: string, filter: ShellFilter, depth: number): void {
  if (depth > MAX_NESTING) throw unknowable("It is nested too deeply");
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Script" && node.errors?.length) throw unknowable("It could not be parsed");
    if (!filter.allow_redirections && REDIRECTION.test(node.type))
      throw refusal("This agent may not use redirections. Leave them out.");
    if (!filter.allow_subshells && SUBSHELL.test(node.type)) throw noSubshells();
    if (filter.commands && node.type === "Assignment" && STEERING.test(node.name))
      throw unknowable(`It sets ${node.name}`);
    if (node.type === "Command") checkCommand(node, filter, depth);
    if (!("script" in node)) forEachChild(node, visit);
    else if (node.script) visit(node.script);
    else throw unknowable("It could not be parsed");
  };
  visit(parseScript(source));
}

function noSubshells(): IcodeError {
  return refusal("This agent may not use subshells or substitutions. Run the parts one by one.");
}

function checkCommand(node: Command, filter: ShellFilter, depth: number): void {
  if (!node.name) return;
  const words = [node.name, ...node.args].filter((word) => word.type === "Word");
  const argv = words.map(({ value }) => value);
  const { commands, mode } = filter;
  if (commands) {
    const rules = commands.map((rule) => rule.split(/\s+/));
    const launches = mode === "blacklist" && isLauncher(node.name.value);
    const unknown = (launches ? words : [node.name]).find((word) => literalOf(word) === undefined);
    if (unknown) throw unknowable(`What ${unknown.text.slice(0, 60)} stands for is not known`);
    if (mode === "whitelist" && !rules.some((rule) => rule.every((word, at) => word === argv[at]))) {
      throw refusal(`This agent may not run ${argv[0]} so. It may run: ${commands.join(", ") || "nothing"}.`);
    }
    const barred = mode === "blacklist" && rules.find((rule) => isBarred(rule, argv, launches));
    if (barred) throw refusal(`This agent may not run ${barred.join(" ")}. Do without it, or ask the user to run it.`);
  }
  for (const script of nestedScripts(argv, node.redirects)) {
    if (!filter.allow_subshells) throw noSubshells();
    checkScript(script, filter, depth + 1);
  }
}

/** Wider than a whitelist's match: `git push` also bars `sudo /usr/bin/git -C x push`. */
function isBarred([program = "", ...args]: string[], argv: string[], launches: boolean): boolean {
  const name = (path: string): string => basename(path).toLowerCase();
  const at = (launches ? argv : argv.slice(0, 1)).findIndex((word) => name(word) === name(program));
  return at >= 0 && args.every((arg) => argv.includes(arg, at + 1));
}
