/** Lists of option names, without dashes and separated by spaces. A single letter is a short option. */
export interface Grammar {
  /** Those that take a value, which is not a file to read. */
  valued?: string;
  /** Those that write, run something, or read a file in a way that is not followed up. */
  refused?: string;
  /** Long ones without a value that the caller looks for, or whose name is the start of another listed here. */
  flags?: string;
  /** If set, the only other long ones that pass. One that is not known could take the next for its value. */
  others?: RegExp;
}

export interface Options {
  operands: string[];
  has(names: string): boolean;
  values(names: string): string[];
}

/** Reads arguments as getopt does. Undefined if one is refused, or may be short for a listed one. */
export function parseOptions(args: readonly string[], grammar: Grammar): Options | undefined {
  const [valued, refused, flags] = [listed(grammar.valued), listed(grammar.refused), listed(grammar.flags)];
  const known = [...valued, ...refused, ...flags];
  // Wherever it stands: after an option that we do not know to take a value, even `--` is only that value.
  const longNames = args.flatMap((arg) => /^--([^=]+)/.exec(arg)?.[1] ?? []);
  const isAbbreviation = (name: string): boolean =>
    (name.length === 1 || !known.includes(name)) && known.some((other) => other.startsWith(name));
  if (longNames.some((name) => refused.includes(name) || isAbbreviation(name))) return undefined;

  const operands: string[] = [];
  const found: { name: string; value?: string }[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (arg === "--") {
      operands.push(...args.slice(at + 1));
      break;
    }
    if (arg.startsWith("--")) {
      const [, name = "", attached] = /^--([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
      if (!known.includes(name) && grammar.others?.test(name) === false) return undefined;
      found.push({ name, value: attached ?? (valued.includes(name) ? args[++at] : undefined) });
    } else if (/^-./s.test(arg)) {
      for (let letter = 1; letter < arg.length; letter++) {
        const name = arg.charAt(letter);
        const takesValue = valued.includes(name);
        found.push({ name, value: takesValue ? arg.slice(letter + 1) || args[++at] : undefined });
        if (takesValue) break;
      }
    } else operands.push(arg);
  }
  if (found.some(({ name }) => refused.includes(name))) return undefined;
  const named = (names: string): typeof found => found.filter(({ name }) => listed(names).includes(name));
  return {
    operands,
    has: (names) => named(names).length > 0,
    values: (names) => named(names).map(({ value }) => value ?? ""),
  };
}

function listed(names: string | undefined): string[] {
  return names?.split(" ") ?? [];
}
