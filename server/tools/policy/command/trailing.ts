import { basename } from "node:path";
import { isInterpreter, isLauncher } from "./launchers.ts";
import { parseScript } from "./parse.ts";
import { literalOf } from "./words.ts";

// Their ordinary arguments can hold code or commands.
const PROGRAMMABLE =
  /^([gmn]?awk|g?sed|g?make|just|g?tar|zip|rsync|scp|sftp|vim?|nvim|ex|ed|emacs|less|man|sqlite3|psql|mysql|mongosh|redis-cli|ansible|gcloud)$/i;
// Their first word decides what they do, so it must be part of what is remembered.
const SUITES =
  /^(git|gh|npm|pnpm|yarn|bun|deno|cargo|rustup|go|dotnet|uv|poetry|pdm|pipenv|hatch|conda|(micro)?mamba|pixi|bundle|composer|mix|mise|asdf|nvm|docker(-compose)?|podman|kubectl|vagrant)$/i;
const LAUNCHING_SUBCOMMAND =
  /^(exec|x|dlx|eval|repl|sh|shell|ssh|node|tool|init|create|config|alias|bisect|rebase|submodule|difftool|mergetool|filter-branch|debug|workspaces?)$/;
// For these, `run` takes the name of one of the project's own scripts.
const SCRIPT_RUNNERS = /^(npm|pnpm|yarn|bun)$/i;
// Other Python modules, such as timeit and pdb, run their arguments.
const CHECKERS = /^(pytest|unittest|mypy|ruff|black|flake8|pylint|isort)$/;
const RUNNING_OPTION =
  /^--?(e|eval|exec\w*|toolexec|(up|rec)\w*-p\w*|script-shell|shell|node-options|config|require|import|loader|command|pre)(=|$)/;

/** The words of a command that is one program with fixed arguments, and nothing more. */
function plainWords(command: string): string[] | undefined {
  const { commands, errors } = parseScript(command);
  const node = commands.length === 1 && !commands[0]?.background ? commands[0]?.command : undefined;
  if (errors?.length || node?.type !== "Command") return undefined;
  if (node.prefix.length || node.redirects.length) return undefined;
  const words = [node.name, ...node.args].map((word) => (word?.type === "Word" ? literalOf(word) : undefined));
  return words.every((word) => word !== undefined) ? words : undefined;
}

/** Whether the command is still the same kind of thing with more arguments: not if they would say what to run. */
export function mayTrail(command: string): boolean {
  const [path, ...args] = plainWords(command) ?? [];
  if (!path || isLauncher(path) || PROGRAMMABLE.test(basename(path))) return false;
  const [name, first = "", second = ""] = [basename(path), ...args];
  if (SUITES.test(name)) {
    if (!/^\w/.test(first) || args.some((arg) => LAUNCHING_SUBCOMMAND.test(arg))) return false;
    if (/^run(-script)?$/.test(first) && SCRIPT_RUNNERS.test(name)) return /^\w/.test(second);
    return !args.includes("run") && !(/^(compose|container)$/.test(first) && !/^\w/.test(second));
  }
  // Once it has a script or a module, an interpreter hands the rest on to that.
  return !isInterpreter(name) || /^[\w./].*\.\w+$/.test(first) || (first === "-m" && CHECKERS.test(second));
}

/** Whether `command` is `start` with more arguments, none of which is known to run something. */
export function trails(start: string, command: string): boolean {
  const [head, words] = [plainWords(start), plainWords(command)];
  if (!head || !words || !mayTrail(start) || !head.every((word, at) => word === words[at])) return false;
  return !words.slice(head.length).some((word) => RUNNING_OPTION.test(word));
}
