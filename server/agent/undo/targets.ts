import { posix } from "node:path";
import picomatch from "picomatch";
import { type Command, forEachChild, type SyntaxNode } from "unbash";
import { parseScript } from "../../tools/policy/command/parse.ts";

type Operands = (words: string[], options: string[]) => string[];

const none: Operands = () => [];
const all: Operands = (words) => words;
/** `mv a/b c` also names `c/b`, which a destination of `.` would not cover. */
const withNames: Operands = (words) => words.flatMap((word) => [word, posix.basename(word)]);

/** The programs that are over in an instant, and which of their operands they change. */
const QUICK = new Map<string, Operands>([
  ...[
    "cd",
    "echo",
    "printf",
    "cat",
    "head",
    "ls",
    "pwd",
    "seq",
    "sort",
    "true",
    ":",
    "test",
    "[",
    "mkdir",
    "rmdir",
  ].map((name): [string, Operands] => [name, none]),
  ...["rm", "touch", "chmod", "tee", "truncate"].map((name): [string, Operands] => [name, all]),
  ...["mv", "cp", "ln"].map((name): [string, Operands] => [name, withNames]),
  [
    "sed",
    (words, options): string[] => (options.some((option) => /^(-[a-zA-Z]*i|--in-place)/.test(option)) ? words : []),
  ],
]);
// Matching is the product of this and the number of changed files.
const MAX_TARGETS = 500;

/**
 * Tells whether a change to a path is surely this command's doing. A snapshot cannot show who wrote a file, so that is
 * so only if the command names it, or a folder of it, and runs nothing that leaves a person time to save it too.
 */
export function targetsOf(command: string): (path: string) => boolean {
  const words: string[] = [];
  let isQuick = true;
  const visit = (node: SyntaxNode): void => {
    if (!isQuick || words.length > MAX_TARGETS) return;
    if (node.type === "Redirect" && node.operator.includes(">") && node.target) words.push(node.target.value);
    else if (node.type === "Command") {
      const operands = operandsOf(node);
      isQuick &&= operands !== undefined;
      words.push(...(operands ?? []));
    } else if (node.type === "While" || (node.type === "Statement" && node.background)) isQuick = false;
    forEachChild(node, visit);
  };
  const script = parseScript(command);
  visit(script);
  if (!isQuick || script.errors?.length || words.length > MAX_TARGETS) return () => false;

  // The command may have changed folder, so a word is matched against the end of a path.
  const tails = words.map((word) => posix.normalize(word).replace(/^(\.{0,2}\/)+|\/$/g, ""));
  const named = tails.filter((tail) => !/^\.{0,2}$/.test(tail) && tail.length < 1024);
  const globs = named.filter((tail) => /[*?{[]/.test(tail) && tail.split("*").length < 5);
  const patterns = globs.flatMap((tail) => [`**/${tail}`, `**/${tail}/**`]);
  const matches = picomatch(patterns, { dot: true, noextglob: true });
  return (path) => named.some((tail) => `${path}/`.includes(`/${tail}/`)) || matches(path.slice(1));
}

function operandsOf({ name, args }: Command): string[] | undefined {
  if (!name) return [];
  const words = args.flatMap((word) => (word.type === "Word" ? word.value : []));
  const isOption = (word: string): boolean => word.startsWith("-");
  return QUICK.get(name.value)?.(
    words.filter((word) => !isOption(word)),
    words.filter(isOption),
  );
}
