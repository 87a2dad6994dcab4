import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, ftruncateSync, mkdirSync, openSync } from "node:fs";
import { writeAtomically } from "../base/files.ts";
import { encodePaced } from "../base/json-pieces.ts";
import { fileError, IcodeError, type Problem } from "../base/problem.ts";
import { type Entry, type Header, LOG_VERSION, type NewEntry, type Setup } from "./entries.ts";
import { lockSession } from "./lock.ts";
import { backTo, type LogReader, pacedBackTo, readLog, readLogPaced, walkLog } from "./parse.ts";
import type { SessionStore } from "./store.ts";

const authors: Partial<Record<Entry["type"], string>> = {
  prompt: "user",
  setup: "user",
  reply: "agent",
  tool_start: "agent",
  tool_result: "agent",
};

const PAGE_ENTRIES = 400;

const isCompaction = ({ type }: Entry): boolean => type === "compaction";

/** One session's append-only file. A new session touches the disk with its first entry. */
export class SessionLog {
  readonly id: string;
  /** When the session began, as a time since 1970. */
  startedMs: number = Date.now();
  isClosed = false;
  readonly #store: SessionStore;
  readonly #frontEnd: Header["frontEnd"];
  #setup: Setup;
  #lastId: number | null = null;
  #unlock: (() => void) | undefined;
  #fd: number | undefined;
  /** The length of the file's sound part. Anything beyond it is a torn line. */
  #size = 0;
  #mayBeTorn = true;
  #indexedCwd: string | undefined;
  #hasHeader = false;
  /** What the last sound line lacks, when it was cut just before its line break. */
  #lineBreak = "";
  /** Lines that the disk has not taken yet. */
  #unsaved = "";
  #expected: { text: string; json: Buffer[] } | undefined;
  /** Where the last page began, so that paging back through a log reads it once. */
  #page: { parent: number | null; offset: number } | undefined;

  constructor(store: SessionStore, frontEnd: Header["frontEnd"], setup: Setup, id: string = randomUUID()) {
    this.id = id;
    this.#store = store;
    this.#frontEnd = frontEnd;
    this.#setup = setup;
  }

  /** Where the session works now. */
  get setup(): Setup {
    return this.#setup;
  }

  get saved(): boolean {
    return this.#size > 0;
  }

  /** The id of the newest entry, which is always the tip of the present branch. */
  get tip(): number | null {
    return this.#lastId;
  }

  /** Takes over the session of this id from the disk, and gives its entries from the last compaction on. */
  async load(): Promise<{ entries: Entry[]; warning?: Problem }> {
    const path = this.#store.logPath(this.id);
    try {
      this.#unlock = lockSession(this.#store.folder(this.id));
      this.#store.loadIndex(this.id);
      return await readLogPaced(path, async (reader) => {
        const entries = await pacedBackTo(reader.steps(), isCompaction);
        this.#setup = setupAfter(entries, reader.header ?? this.#setup);
        this.#hasHeader = reader.header !== undefined;
        this.startedMs = reader.header?.at ?? this.startedMs;
        this.#lastId = entries.at(-1)?.id ?? null;
        this.#size = reader.soundBytes;
        this.#lineBreak = reader.lacksBreak ? "\n" : "";
        return { entries, warning: damageWarning(path, reader.damagedLines) };
      });
    } catch (error) {
      this.close();
      throw fileError(`open ${path}`, error);
    }
  }

  /** Reads what is on the disk, after saving all that waits. */
  read<Result>(read: (reader: LogReader) => Result): Result {
    this.flush();
    return readLog(this.#store.logPath(this.id), read);
  }

  /** The present branch, newest first, read only as far as it is taken. */
  backward(): Generator<Entry> {
    this.flush();
    return walkLog(this.#store.logPath(this.id), (reader) => reader.branch());
  }

  /** Some entries that end with `tip`, oldest first. They never begin between a call and its result. */
  async page(tip: number): Promise<Entry[]> {
    this.flush();
    return readLogPaced(this.#store.logPath(this.id), async (reader) => {
      const branch = reader.steps(tip, this.#page?.parent === tip ? this.#page.offset : undefined);
      const entries = await pacedBackTo(
        branch,
        ({ type }, count) => count >= PAGE_ENTRIES && /^(prompt|reply)$/.test(type),
      );
      // The log may have been rewritten meanwhile.
      if (this.#size >= reader.soundBytes) this.#page = { parent: entries[0]?.parent ?? null, offset: reader.offset };
      return entries;
    });
  }

  /** Commits an entry as the child of any earlier one, or of none. Gives the new branch from its last compaction on. */
  branch(parent: number | null, fields: NewEntry): Entry[] {
    const [entries, setup] = this.read((reader) => {
      for (const entry of reader.branch()) {
        if (entry.id <= (parent ?? 0)) break;
        if (entry.type === "compaction" && entry.erased) throw erasedTurns();
      }
      const entries = backTo(reader.branch(parent), isCompaction);
      return [entries, setupAfter(entries, reader.header ?? this.#setup)] as const;
    });
    entries.push(this.#commit({ ...this.#stamp(fields), parent }));
    // Going back in the conversation changes neither the model nor the directory.
    if (!sameSetup(setup, this.#setup)) entries.push(this.record({ type: "setup", setup: this.#setup }));
    return entries;
  }

  /** Commits an entry and, in the same step, takes all entries but `kept` off the disk. */
  rewrite(kept: readonly Entry[], fields: NewEntry): Entry {
    const entry = this.#stamp(fields);
    const lines = [...kept, entry].map(
      (each, i) => `${JSON.stringify({ ...each, parent: kept[i - 1]?.id ?? null })}\n`,
    );
    const bytes = Buffer.from(this.#headerLine() + lines.join(""));
    try {
      writeAtomically(this.#store.logPath(this.id), bytes, { mode: 0o600 });
    } catch (error) {
      throw this.#saveError(error);
    }
    if (this.#fd !== undefined) closeSync(this.#fd);
    [this.#fd, this.#page, this.#lineBreak] = [undefined, undefined, ""];
    [this.#size, this.#lastId] = [bytes.length, entry.id];
    return entry;
  }

  /** Does half the work of committing a huge prompt, all of which would hold up a key. */
  async expectPrompt(text: string): Promise<void> {
    this.#expected = { text, json: await encodePaced(text) };
  }

  /** Adds an entry for something that is about to happen. Throws, and adds nothing, unless it is saved. */
  commit(fields: NewEntry): Entry {
    return this.#commit(this.#stamp(fields));
  }

  /** Adds an entry for something that has happened. If the disk refuses it, it waits in memory for the next write. */
  record(fields: NewEntry): Entry {
    const entry = this.#stamp(fields);
    this.#unsaved += `${JSON.stringify(entry)}\n`;
    this.#lastId = entry.id;
    this.#tryFlush();
    return entry;
  }

  /** Throws unless every entry is saved. */
  flush(): void {
    if (this.#unsaved) this.#write(this.#unsaved);
  }

  changeSetup(setup: Setup): void {
    const changed = !sameSetup(setup, this.#setup);
    this.#setup = setup;
    if (changed && this.#hasHeader) this.record({ type: "setup", setup });
  }

  close(): void {
    this.isClosed = true;
    this.#tryFlush();
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#unlock?.();
    this.#fd = undefined;
    this.#unlock = undefined;
  }

  #commit(entry: Entry): Entry {
    const expected = entry.type === "prompt" && entry.text === this.#expected?.text ? this.#expected : undefined;
    if (expected) {
      this.#expected = undefined;
      this.#write(
        `${this.#unsaved}${JSON.stringify({ ...entry, text: undefined }).slice(0, -1)},"text":`,
        ...expected.json,
        Buffer.from("}\n"),
      );
    } else this.#write(`${this.#unsaved}${JSON.stringify(entry)}\n`);
    this.#lastId = entry.id;
    return entry;
  }

  #stamp(fields: NewEntry): Entry {
    return {
      id: (this.#lastId ?? 0) + 1,
      parent: this.#lastId,
      author: authors[fields.type] ?? "icode",
      at: Date.now(),
      ...fields,
    };
  }

  #tryFlush(): void {
    try {
      this.flush();
    } catch {
      // The turn calls `flush` before it goes on, and reports the failure then.
    }
  }

  #write(lines: string, ...more: Buffer[]): void {
    try {
      const fd = this.#open();
      const pieces = [Buffer.from(this.#lineBreak + (this.#hasHeader ? "" : this.#headerLine()) + lines), ...more];
      if (this.#mayBeTorn) ftruncateSync(fd, this.#size);
      this.#mayBeTorn = true;
      for (const bytes of pieces) appendFileSync(fd, bytes);
      this.#mayBeTorn = false;
      for (const { length } of pieces) this.#size += length;
      this.#hasHeader = true;
      this.#lineBreak = "";
      this.#unsaved = "";
    } catch (error) {
      throw this.#saveError(error);
    }
  }

  #saveError(error: unknown): IcodeError {
    return fileError(`save the session in ${this.#store.folder(this.id)}`, error);
  }

  #open(): number {
    if (!this.#unlock) {
      mkdirSync(this.#store.folder(this.id), { recursive: true, mode: 0o700 });
      this.#unlock = lockSession(this.#store.folder(this.id));
    }
    if (this.#indexedCwd !== this.#setup.cwd) {
      this.#store.writeIndex(this.id, this.#setup.cwd);
      this.#indexedCwd = this.#setup.cwd;
    }
    this.#fd ??= openSync(this.#store.logPath(this.id), "a", 0o600);
    return this.#fd;
  }

  #headerLine(): string {
    const header: Header = {
      type: "session",
      version: LOG_VERSION,
      id: this.id,
      at: this.startedMs,
      frontEnd: this.#frontEnd,
      ...this.#setup,
    };
    return `${JSON.stringify(header)}\n`;
  }
}

function sameSetup(a: Setup, b: Setup): boolean {
  return a.cwd === b.cwd && a.agent === b.agent && a.model === b.model;
}

function setupAfter(entries: readonly Entry[], first: Setup): Setup {
  const { cwd, agent, model } = entries.findLast((entry) => "setup" in entry)?.setup ?? first;
  return { cwd, agent, model };
}

function erasedTurns(): IcodeError {
  const cause = "The conversation before the last compaction was erased, since context.keep_raw_history is false.";
  return new IcodeError("history_erased", `${cause} Choose a later turn.`);
}

function damageWarning(path: string, count: number): Problem | undefined {
  if (!count) return undefined;
  const lines = count > 1 ? `${count} lines` : "A line";
  return {
    code: "session_damaged",
    message: `${lines} of ${path} could not be read, as happens after a crash or a full disk. The rest is loaded.`,
  };
}
