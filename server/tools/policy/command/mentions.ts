import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Redirection } from "unbash";
import type { Env } from "../../../base/home.ts";
import { locate } from "../../files/target.ts";
import type { Finding, PathPolicy } from "../paths.ts";
import type { ConcernText } from "../phrases.ts";
import { KEY_EXTENSION } from "../sensitive.ts";

/** A piece of a command that nobody can vouch for, and which may therefore be a path. */
export interface Mention {
  text: string;
  folder: string;
  access: "read" | "write";
}

const SECRET_NAME =
  /(^|_)(\w*KEYS?|PASS|PAT|AUTH|DSN|COOKIE)($|_(?!SOCK))|TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|_PWD$/i;
const ICODE_CONTROL = /^(serve|trust|approvals|attach|sessions|shares?|url|stop|revoke|rotate-token|--approval(=.*)?)$/;
const WRAPPER = /^(sudo|doas|env|command|builtin|exec|nohup|nice|time|timeout|xargs|npx|node|busybox)$/;

const sensitive = (text: ConcernText): Finding[] => [{ kind: "sensitive", text }];
const dump = (): Finding[] => sensitive("It prints the environment, which can hold secrets.");

/** Checks the text as a path, and then each path that it may hold, as in `--file=x` or `open('x')`. */
export function judgeMention({ text, folder, access }: Mention, policy: PathPolicy, env: Env): Finding[] {
  if (/\b(process\.env|os\.environ)\b(?![.[])|\$ENV\b/.test(text)) return dump();
  const spelled = text.replace(/\$\{?HOME\b\}?/g, "~").replace(/\$\{?ICODE_HOME\b\}?/g, () => env.ICODE_HOME ?? "");
  const pieces = spelled.split(/[\s"'`=:,;@<>|&(){}[\]*]+|^-\w(?=[.~/])/);
  return [...new Set(/\s/.test(spelled) ? pieces : [spelled, ...pieces])].flatMap((path) => {
    // A plain word names something sensitive only through a link or its folder, which is worth a look for a whole one.
    if (!path || (path !== spelled && !/[./_]/.test(path))) return [];
    const target = locate(path, { cwd: folder, env });
    // In code and in filters, `item.key` and `process.env` are properties.
    const mayBeCode =
      !path.includes("/") &&
      (/\w\.env$/.test(path) || (KEY_EXTENSION.test(path) && (path.startsWith(".") || /[\s(]/.test(spelled))));
    if (mayBeCode && !existsSync(target.real)) return [];
    return policy.sensitive(target, /\s/.test(spelled) ? "read" : access);
  });
}

export function judgeVariable(name: string, env: Env): Finding[] {
  const value = env[name];
  // Lower-case names that are not in the environment are a script's own, as in `for key in`.
  const isNamedSo = SECRET_NAME.test(name) && (value !== undefined || name === name.toUpperCase());
  return isNamedSo || /:\/\/[^/\s]*:[^/\s]*@/.test(value ?? "") ? sensitive(`$${name} may hold a secret.`) : [];
}

/** Commands that give away secrets, or icode's own controls, without naming a file. */
export function judgeInvocation(words: readonly string[], env: Env): Finding[] {
  const start = words.findIndex((word) => !WRAPPER.test(basename(word)) && !/^(-|\d|\w+=)/.test(word));
  if (start < 0) return words.some((word) => basename(word) === "env") ? dump() : [];
  const [path = "", ...args] = words.slice(start);
  const name = basename(path);
  const operands = args.filter((arg) => !arg.startsWith("-"));
  if (/^(printenv|export|declare|typeset)$/.test(name)) {
    if (operands.length === 0) return dump();
    return name === "printenv" || args.includes("-p") ? operands.flatMap((arg) => judgeVariable(arg, env)) : [];
  }
  if (name === "set" && args.length === 0) return dump();
  if (name === "ps" && /^[a-z]*e[a-z]*$/.test(args[0] ?? "")) return dump();
  if (name === "jq" && operands.some((arg) => /(^|[\s|(])env\b/.test(arg))) return dump();
  const line = [name, ...operands].join(" ");
  if (controlsIcode(words))
    return sensitive("It controls who may use icode and what it may do, or opens its sessions.");
  return /^(gh auth token|git credential|gcloud auth print-|aws configure (get|export)|security (find|dump)-)/.test(
    line,
  )
    ? sensitive("It prints stored credentials.")
    : [];
}

/** Wherever it stands, since any number of programs can start it. */
function controlsIcode(words: readonly string[]): boolean {
  const at = words.findIndex((word) => /^icode(\.cjs|@\S+)?$/.test(basename(word)));
  return at >= 0 && words.slice(at + 1).some((word) => ICODE_CONTROL.test(word));
}

/** The scripts that a command hands to another shell. */
export function nestedScripts(words: readonly string[], redirects: readonly Redirection[]): string[] {
  if (words[0] === "eval") return [words.slice(1).join(" ")];
  const shell = words.findIndex((word) => /^(ba|da|z|k)?sh$/.test(basename(word)));
  if (shell < 0) return [];
  const input = redirects.flatMap((from) =>
    from.type === "HereDoc" ? from.body.text : from.type === "HereString" ? (from.target?.value ?? []) : [],
  );
  return [...input, ...words.filter((_, at) => at > shell && /^-\w*c$/.test(words[at - 1] ?? ""))];
}
