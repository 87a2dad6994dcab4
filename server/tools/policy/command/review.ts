import type { Word } from "unbash";
import type { Env } from "../../../base/home.ts";
import type { Finding, PathPolicy } from "../paths.ts";
import type { ConcernText } from "../phrases.ts";
import type { Mention } from "./mentions.ts";
import type { Probe } from "./reach.ts";
import { type Dialect, type Expansion, expandWord } from "./words.ts";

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

/** The folders that the shell may be in at one point of a script. */
export type Folders = readonly string[];

/** What has been learnt about one command so far. */
export class Review {
  readonly findings: Finding[] = [];
  /** Checked only if the script turns out not to be read-only: `echo .env` is harmless until it is piped to xargs. */
  readonly mentions = new Map<string, Mention>();
  /** Text to add to the command, by offset. */
  readonly insertions = new Map<number, string>();
  /** By folder and name, whether a program of the project's would be run. A long script asks again and again. */
  readonly shadowed = new Map<string, boolean>();
  /** Why the script is not known to be read-only. */
  reason: ConcernText | undefined;
  readonly context: CommandContext;

  constructor(context: CommandContext) {
    this.context = context;
  }

  doubt(reason: ConcernText): void {
    this.reason ??= reason;
  }

  expand(word: Word, folder: string): Expansion | undefined {
    const expansion = expandWord(word, this.probe(folder));
    if (!expansion && !/\$\(|`|[<>]\(/.test(word.text))
      this.doubt(`What ${word.text.slice(0, 60)} stands for cannot be known beforehand.`);
    else if (!expansion) this.doubt("It holds a substitution, which runs another command.");
    return expansion;
  }

  probe(folder: string): Probe {
    const { env, dialect = "sh", policy, signal } = this.context;
    return { folder, env, dialect, policy, signal };
  }

  mention(text: string, folders: Folders, access: Mention["access"]): void {
    for (const folder of folders) this.mentions.set([folder, access, text].join("\0"), { text, folder, access });
  }
}
