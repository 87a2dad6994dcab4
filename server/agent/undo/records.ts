import { randomBytes } from "node:crypto";
import { appendFileSync, closeSync, constants, mkdirSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { writeAtomically } from "../../base/files.ts";
import { parseJson } from "../../base/json.ts";
import { pauses } from "../../base/paced.ts";
import { attempt } from "../../base/problem.ts";
import { refuseNewer } from "../../base/stored.ts";
import { Copies } from "./copies.ts";
import { fileStateSchema, sameState } from "./file-state.ts";
import type { Gap } from "./phrases.ts";

const VERSION = 1;

const changeSchema = z.object({
  path: z.string(),
  before: fileStateSchema,
  after: fileStateSchema,
  /** Why it may hold someone else's work: it came while a command ran, it came between ours, or we were killed. */
  doubt: z.enum(["during", "between", "cut"]).optional(),
  /** The topmost folder that was made for it. */
  madeFolder: z.string().optional(),
  /** Of the folders above it, should they have to be made again. */
  folderModes: z.record(z.string(), z.number()).optional(),
});
export type Change = z.infer<typeof changeSchema>;

const lineSchema = z.object({
  version: z.literal(VERSION),
  /** Something is about to happen. Until a line `ends` it, `changes` is what it may have done. */
  begins: z.number().optional(),
  ends: z.number().optional(),
  /** They are checked one at a time. */
  changes: z.array(z.unknown()).optional(),
  /** Why changes may have gone unrecorded, as a sentence. */
  gap: z.string().optional(),
  /** Pruned records whose changes this one has taken over. */
  holds: z.array(z.string()).optional(),
});
export type Line = Omit<z.infer<typeof lineSchema>, "version" | "changes"> & { changes?: Change[] };

export interface ChangeRecord {
  /** Oldest first. */
  changes: Change[];
  gaps: string[];
  holds: string[];
  /** What began and never ended. */
  unfinished: Line[];
}

const DAMAGED: Gap = "A part of the record of changes is damaged.";

/** A session's records of changes to files: one for each turn that made any, and one for each rollback and redo. */
export class Records {
  readonly copies: Copies;
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.copies = new Copies(join(folder, "copies"));
  }

  /** Oldest first. */
  names(): string[] {
    const files = attempt(() => readdirSync(this.#folder)) ?? [];
    return files.flatMap((file) => /^(\d+-[0-9a-f]+)\.jsonl$/.exec(file)?.[1] ?? []).sort();
  }

  /** Makes an empty record, whose name sorts last even if the clock has gone back. */
  create(): string {
    const newest = Number.parseInt(this.names().at(-1) ?? "0", 10);
    const name = `${Math.max(Date.now(), newest + 1)}-${randomBytes(3).toString("hex")}`;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    appendFileSync(this.#path(name), "", { mode: 0o600 });
    return name;
  }

  append(name: string, line: Line): void {
    // Never created here: a record that was lost must not pass for a whole one.
    const fd = openSync(this.#path(name), constants.O_WRONLY | constants.O_APPEND);
    try {
      // The break comes first, so that a torn line never swallows the next.
      appendFileSync(fd, `\n${encode(line)}`);
    } finally {
      closeSync(fd);
    }
  }

  replace(name: string, lines: Line[]): void {
    writeAtomically(this.#path(name), lines.map(encode).join("\n"), { mode: 0o600 });
  }

  remove(name: string): void {
    rmSync(this.#path(name), { force: true });
  }

  /** Undefined if it is missing. Throws if it is a newer icode's. */
  read(name: string): ChangeRecord | undefined {
    const [text, lines]: [string | undefined, Line[]] = [this.#textOf(name), []];
    if (text === undefined) return undefined;
    Array.from(this.#parse(name, text, lines));
    return recordOf(lines);
  }

  /** The same for several, between keys: one command may have changed every file. It is true of the moment of asking. */
  async readAll(names: string[]): Promise<(ChangeRecord | undefined)[]> {
    const files = names.map((name) => ({ name, text: this.#textOf(name), lines: [] as Line[] }));
    const pause = pauses();
    for (const { name, text = "", lines } of files) for (const _ of this.#parse(name, text, lines)) await pause();
    return files.map(({ text, lines }) => (text === undefined ? undefined : recordOf(lines)));
  }

  #textOf(name: string): string | undefined {
    return attempt(() => readFileSync(this.#path(name), "utf8"));
  }

  /** Yields after each change. */
  *#parse(name: string, text: string, lines: Line[]): Generator<void> {
    for (const json of text.split("\n").filter((line) => line.trim())) {
      const content = parseJson(json.trim());
      refuseNewer(this.#path(name), content, VERSION);
      const line = lineSchema.safeParse(content).data;
      const changes: Change[] = [];
      for (const unchecked of line?.changes ?? []) {
        const change = changeSchema.safeParse(unchecked).data;
        if (change) changes.push(change);
        yield;
      }
      const isWhole = line && changes.length === (line.changes?.length ?? 0);
      lines.push(isWhole ? { ...line, changes: line.changes && changes } : { gap: DAMAGED });
    }
  }

  #path(name: string): string {
    return join(this.#folder, `${name}.jsonl`);
  }
}

function recordOf(lines: Line[]): ChangeRecord {
  const ended = new Set(lines.map(({ ends }) => ends));
  const live = lines.filter(({ begins }) => begins === undefined || !ended.has(begins));
  return {
    changes: live.flatMap(({ changes = [] }) => changes),
    gaps: [...new Set(live.flatMap(({ gap }) => gap ?? []))],
    holds: live.flatMap(({ holds = [] }) => holds),
    unfinished: live.filter(({ begins }) => begins !== undefined),
  };
}

function encode(line: Line): string {
  return JSON.stringify({ version: VERSION, ...line });
}

/** One change for each path, from its first state to its last. */
export function mergeChanges(changes: Change[]): Change[] {
  const merged = new Map<string, Change>();
  for (const change of changes) {
    const sofar = merged.get(change.path);
    if (!sofar) merged.set(change.path, { ...change });
    else {
      sofar.doubt ??= sameState(sofar.after, change.before) ? change.doubt : "between";
      sofar.after = change.after;
      sofar.madeFolder ??= change.madeFolder;
      sofar.folderModes ??= change.folderModes;
    }
  }
  return [...merged.values()];
}
