import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, ftruncateSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { fileError, type Problem } from "../base/problem.ts";
import { type Entry, type Header, LOG_VERSION, type NewEntry, type Setup } from "./entries.ts";
import { lockSession } from "./lock.ts";
import { parseLog } from "./parse.ts";
import type { SessionStore } from "./store.ts";

const authors: Partial<Record<Entry["type"], string>> = {
  prompt: "user",
  setup: "user",
  reply: "agent",
  tool_start: "agent",
  tool_result: "agent",
};

/** One session's append-only file. A new session touches the disk with its first entry. */
export class SessionLog {
  readonly id: string;
  /** When the session began, as a time since 1970. */
  startedMs: number = Date.now();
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

  /** Takes over the session of this id from the disk. */
  load(): { entries: Entry[]; warning?: Problem } {
    const path = this.#store.logPath(this.id);
    try {
      this.#unlock = lockSession(this.#store.folder(this.id));
      const bytes = readFileSync(path);
      const { header, entries, damagedLines, soundBytes } = parseLog(bytes, path);
      const { cwd, agent, model } = entries.findLast((entry) => entry.type === "setup")?.setup ?? header ?? this.#setup;
      this.#setup = { cwd, agent, model };
      this.#hasHeader = header !== undefined;
      this.startedMs = header?.at ?? this.startedMs;
      this.#lastId = entries.at(-1)?.id ?? null;
      this.#size = soundBytes;
      this.#lineBreak = soundBytes && bytes[soundBytes - 1] !== 0x0a ? "\n" : "";
      return { entries, warning: damageWarning(path, damagedLines) };
    } catch (error) {
      this.close();
      throw fileError(`open ${path}`, error);
    }
  }

  /** Adds an entry for something that is about to happen. Throws, and adds nothing, unless it is saved. */
  commit(fields: NewEntry): Entry {
    const entry = this.#stamp(fields);
    this.#write(`${this.#unsaved}${JSON.stringify(entry)}\n`);
    this.#lastId = entry.id;
    return entry;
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
    const changed = (["cwd", "agent", "model"] as const).some((key) => setup[key] !== this.#setup[key]);
    this.#setup = setup;
    if (changed && this.#hasHeader) this.record({ type: "setup", setup });
  }

  close(): void {
    this.#tryFlush();
    if (this.#fd !== undefined) closeSync(this.#fd);
    this.#unlock?.();
    this.#fd = undefined;
    this.#unlock = undefined;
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

  #write(lines: string): void {
    try {
      const fd = this.#open();
      const bytes = Buffer.from(this.#lineBreak + (this.#hasHeader ? "" : this.#headerLine()) + lines);
      if (this.#mayBeTorn) ftruncateSync(fd, this.#size);
      this.#mayBeTorn = true;
      appendFileSync(fd, bytes);
      this.#mayBeTorn = false;
      this.#size += bytes.length;
      this.#hasHeader = true;
      this.#lineBreak = "";
      this.#unsaved = "";
    } catch (error) {
      throw fileError(`save the session in ${this.#store.folder(this.id)}`, error);
    }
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

function damageWarning(path: string, [first, ...others]: number[]): Problem | undefined {
  if (first === undefined) return undefined;
  const lines = others.length ? `Line ${first} and ${others.length} more` : `Line ${first}`;
  return {
    code: "session_damaged",
    message: `${lines} of ${path} could not be read, as happens after a crash or a full disk. The rest is loaded.`,
  };
}
