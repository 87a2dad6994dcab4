import { type Grammar, type Options, parseOptions } from "./options.ts";

/** How a program picks the files below a folder. */
export type Descent =
  | { by: "walk"; followLinks: boolean; include: string[]; exclude: string[]; excludeFolders: string[] }
  | { by: "ripgrep"; selection: string[] };

/** What a read-only program will look at. */
export interface Usage {
  /** Paths whose content it reads. */
  reads?: string[];
  /** Paths of which it learns only names, sizes and dates. */
  lists?: string[];
  /** Whether it lists the folders below them too. */
  deep?: boolean;
  descent?: Descent;
}

/** Undefined if the arguments make the program more than a reader, or might. */
type Program = (args: readonly string[]) => Usage | undefined;

function program(grammar: Grammar, usage: (options: Options) => Usage | undefined): Program {
  return (args): Usage | undefined => {
    const options = parseOptions(args, grammar);
    return options && usage(options);
  };
}

/** For a program whose options cannot be read as getopt would: each must be one that is known. */
function only(allowed: RegExp, inner: Program): Program {
  return (args): Usage | undefined =>
    args.every((arg) => !arg.startsWith("-") || allowed.test(arg)) ? inner(args) : undefined;
}

const orHere = (paths: string[]): string[] => (paths.length > 0 ? paths : ["."]);
const noFiles: Program = () => ({});
// Versions differ on what takes a value, so a value counts as a file too, unless it is one character, as `-d /` is.
const reader = (grammar: Grammar = {}): Program =>
  program(grammar, ({ operands, values }) => ({
    reads: [...operands, ...values(grammar.valued ?? "").filter((value) => value.length > 1)],
  }));
const lister = (grammar: Grammar = {}, deep = false): Program =>
  program(grammar, ({ operands, has }) => ({ lists: orHere(operands), deep: deep || has("R recursive") }));
const checksum = reader({ refused: "c check" });
const test: Program = (args) =>
  // `-v` evaluates an array subscript, which can run a command.
  args.some((arg) => /^-[vRt]$/.test(arg))
    ? undefined
    : { lists: args.filter((_, at) => /^-[a-mpr-xLS]$/.test(args[at - 1] ?? "")) };

const SEARCH_VALUES = "e regexp m max-count A B C context after-context before-context";

const grep = program(
  {
    valued: `${SEARCH_VALUES} include exclude exclude-dir label binary-files`,
    refused: "f d D S X Q",
    flags: "recursive dereference-recursive",
    others:
      /^(colou?r|line-(number|regexp|buffered)|ignore-case|(extended|basic|perl|word)-regexp|fixed-strings|files-(with-matches|without-match)|count|only-matching|invert-match|quiet|silent|text|null|with-filename|no-(filename|messages))$/,
  },
  ({ operands, has, values }) => {
    const files = operands.slice(has("e regexp") ? 0 : 1);
    // To BSD's grep, `--context 3` gives the pattern, and so ours is a file.
    const maybe = has("context") ? operands.slice(0, 1) : [];
    if (!has("r R recursive dereference-recursive")) return { reads: [...maybe, ...files] };
    // With both kinds of filter, which one wins depends on their order.
    const mixed = has("include") && has("exclude");
    const descent: Descent = {
      by: "walk",
      followLinks: has("R dereference-recursive"),
      include: mixed ? [] : values("include"),
      exclude: mixed ? [] : values("exclude"),
      excludeFolders: values("exclude-dir"),
    };
    return { reads: [...maybe, ...orHere(files)], descent };
  },
);

const RIPGREP_FLAGS =
  /^(-[abcFHiIlnNoPqsSUvwx]*([ABCm]\d*|[egtTM])?|-t\w+|--(files(-with-matches|-without-match)?|hidden|no-ignore|(no-)?(heading|line-number|filename|messages)|with-filename|count(-matches)?|(ignore|smart)-case|fixed-strings|(word|line)-regexp|only-matching|invert-match|multiline|pcre2|column|json|stats|trim|vimgrep)|--(regexp|glob|type|type-not|color|sort|context|(after|before)-context|max-(count|columns|depth))(=.*)?|-u{1,3}|--)$/s;

const ripgrep = only(
  RIPGREP_FLAGS,
  program(
    {
      valued: `${SEARCH_VALUES} g glob t type T type-not M max-columns max-depth color sort`,
      flags: "files hidden no-ignore",
    },
    ({ operands, has, values }) => {
      if (has("files")) return { lists: orHere(operands), deep: true };
      const selection = [
        ...values("g glob").map((glob) => `--glob=${glob}`),
        ...values("t type").map((type) => `--type=${type}`),
        ...values("u").map(() => "-u"),
        ...["hidden", "no-ignore"].filter(has).map((flag) => `--${flag}`),
      ];
      return { reads: orHere(operands.slice(has("e regexp") ? 0 : 1)), descent: { by: "ripgrep", selection } };
    },
  ),
);

const FIND_FLAG =
  /^(-(a|and|o|or|not|print0?|prune|ls|empty|depth|xdev|mount|readable|writable|executable|quit|true|false)|[!(),])$/;
const FIND_VALUED =
  /^-(i?(name|path|wholename|regex)|regextype|x?type|(max|min)depth|size|[acm](time|min)|newer(mt)?|perm|user|group|links|printf)$/;

const find: Program = (args) => {
  const first = args.findIndex((arg) => /^[-!(]/.test(arg));
  const end = first < 0 ? args.length : first;
  for (let at = end; at < args.length; at++) {
    if (FIND_VALUED.test(args[at] ?? "")) at++;
    else if (!FIND_FLAG.test(args[at] ?? "")) return undefined;
  }
  return { lists: orHere(args.slice(0, end)), deep: true };
};

// Printing, deleting and substituting in the stream; `w`, `r` and `e` reach files and commands.
const SED_TEXT = String.raw`(?:[^/\\\n[]|\\.|\[\^?[^\][/\\\n^][^\][/\\\n]*\])*`;
const SED_ADDRESS = String.raw`(?:\+?\d+|\$|/${SED_TEXT}/)`;
const SED_STEP = String.raw`(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)?(?:[pdq=]|s/${SED_TEXT}/(?:[^/\\\n]|\\.)*/[gipI\d]*)`;
const SED_SCRIPT = new RegExp(`^${SED_STEP}(?:; ?${SED_STEP})*;?$`);

const sed = only(
  /^-[nEr]*e?$/,
  program({ valued: "e" }, ({ operands, has, values }) => {
    const scripts = has("e") ? values("e") : operands.slice(0, 1);
    return scripts.every((script) => SED_SCRIPT.test(script)) ? { reads: operands.slice(has("e") ? 0 : 1) } : undefined;
  }),
);

const jq = only(
  /^-[cCeMjnrRsS]+$|^--(raw-output|compact-output|slurp|sort-keys)$/,
  program({}, ({ operands: [filter = "", ...reads] }) =>
    /\b(env|ENV|import|include|modulemeta)\b/.test(filter) ? undefined : { reads },
  ),
);

const diff = only(
  /^(-[abBcdEiNpqrstTuwyZ]*([CUW]\d*|x.*)?|--(brief|recursive|new-file|text|side-by-side|suppress-common-lines|strip-trailing-cr|ignore-(case|all-space|space-change|blank-lines))|--(unified|colou?r|exclude)(=.*)?)$/s,
  program({ valued: "C U W x exclude" }, ({ operands, values }) => {
    const exclude = values("x exclude");
    return {
      reads: operands,
      descent: { by: "walk", followLinks: true, include: [], exclude, excludeFolders: exclude },
    };
  }),
);

// A second operand is the file to write. To BSD's uniq, so is an option that follows the first.
const uniq: Program = (args) => {
  const operands = parseOptions(args, { valued: "f s w" })?.operands;
  const isLast = operands?.length === 1 && args.indexOf(operands[0] ?? "") === args.length - 1;
  return operands?.length === 0 || isLast ? { reads: operands } : undefined;
};

const each = (names: string, shared: Program): [string, Program][] => names.split(" ").map((name) => [name, shared]);

export const PROGRAMS: ReadonlyMap<string, Program> = new Map([
  ...each("echo pwd true false : whoami id groups uname arch nproc uptime free", noFiles),
  ...each("basename dirname seq tr sleep which type", noFiles),
  ...each("cat tac rev comm cmp", reader()),
  ...each("head tail", reader({ valued: "n c lines bytes" })),
  ...each("md5sum sha1sum sha256sum sha512sum shasum cksum", checksum),
  ...each("grep egrep fgrep", grep),
  ...each("realpath readlink df", lister()),
  ...each("test [", test),
  ...Object.entries<Program>({
    // `-v` and `%n` set variables.
    printf: ([format = ""]) => (/^-|%[^a-km-pr-su-y%]*n/.test(format) ? undefined : {}),
    command: ([flag]) => (flag === "-v" || flag === "-V" ? {} : undefined),
    date: (args) => (args.every((arg) => /^(\+|-[uR]$|-I\w*$)/.test(arg)) ? {} : undefined),
    hostname: (args) => (args.length === 0 ? {} : undefined),
    ls: lister({ valued: "I ignore", flags: "recursive", refused: "L dereference" }),
    stat: lister({ valued: "c format printf" }),
    du: lister({ valued: "d max-depth exclude", refused: "files0-from X exclude-from L dereference" }, true),
    tree: only(/^-[adfisChpDF]*[LIP]?$|^--(dirsfirst|gitignore|noreport|prune)$/, lister({ valued: "L I P" }, true)),
    wc: reader({ refused: "files0-from" }),
    nl: reader({ valued: "b n s v w" }),
    cut: reader({ valued: "b c d f" }),
    paste: reader({ valued: "d" }),
    column: reader({ valued: "s c" }),
    fold: reader({ valued: "w" }),
    od: reader({ valued: "A j N t" }),
    hexdump: only(/^-[Cbcdovx]*[ns]?$/, reader({ valued: "n s" })),
    file: only(/^-[biL]+$|^--(brief|mime(-type|-encoding)?)$/, reader()),
    sort: reader({
      valued: "k t",
      refused: "o output T temporary-directory compress-program files0-from random-source",
    }),
    uniq,
    rg: ripgrep,
    find,
    sed,
    jq,
    diff,
  }),
]);
