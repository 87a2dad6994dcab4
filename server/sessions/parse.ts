import { closeSync, fstatSync, openSync } from "node:fs";
import { KiB } from "../../shared/limits.ts";
import { isRecord, parseJson } from "../base/json.ts";
import { HUGE_CHARS, letKeysIn } from "../base/paced.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import { type Entry, entrySchema, type Header, headerSchema, LOG_VERSION } from "./entries.ts";
import { linesBackward, NEWLINE, readAt } from "./lines.ts";

// Many times the longest path.
const MAX_HEADER_BYTES = 64 * KiB;
const LEADING_ID = /^\{"id":(\d+),/;
const LEADING_ID_BYTES = 24;

/** A log on disk, read from its end. It needs no lock: what a writer adds meanwhile is not seen. */
export class LogReader {
  /** Absent when the log was cut inside its first line. */
  readonly header: Header | undefined;
  /** The length of the log without a torn last line. */
  readonly soundBytes: number;
  /** Whether the last sound line was cut just before its line break. */
  readonly lacksBreak: boolean;
  /** How many of the lines met so far could not be read. */
  damagedLines = 0;
  /** Where the entry that was read last begins. */
  offset: number;
  readonly #fd: number;
  readonly #headerBytes: number;

  constructor(path: string, fd: number) {
    this.#fd = fd;
    const { size } = fstatSync(fd);
    const [last] = linesBackward(fd, 0, size);
    const unended = last && last.bytes.at(-1) !== NEWLINE ? last : undefined;
    const rest = unended?.bytes.toString().trim();
    const torn = rest && parseJson(rest) === undefined ? unended : undefined;
    if (torn) this.damagedLines++;
    this.soundBytes = this.offset = torn?.offset ?? size;
    this.lacksBreak = unended !== undefined && !torn;

    const start = readAt(fd, 0, Math.min(this.soundBytes, MAX_HEADER_BYTES)).toString();
    const [line = ""] = /^\s*[^\n]*\n?/.exec(start) ?? [];
    this.#headerBytes = Buffer.byteLength(line);
    const text = line.trim();
    this.header = text ? parseHeader(parseJson(text), path) : undefined;
  }

  /**
   * The entry `tip` and its ancestors, newest first. Ids rise along the file, so where an entry is lost, the one before
   * it stands in. `end` is an offset known to lie beyond `tip`.
   */
  *branch(tip?: number | null, end?: number): Generator<Entry> {
    for (const entry of this.steps(tip, end)) if (entry) yield entry;
  }

  /** The same, with nothing yielded between the stages of reading a huge line. */
  *steps(tip: number | null = Number.POSITIVE_INFINITY, end: number = this.soundBytes): Generator<Entry | undefined> {
    let wanted = tip;
    for (const { offset, bytes } of linesBackward(this.#fd, this.#headerBytes, end)) {
      if (wanted === null) return;
      if (Number(LEADING_ID.exec(bytes.toString("latin1", 0, LEADING_ID_BYTES))?.[1]) > wanted) continue;
      if (bytes.length > HUGE_CHARS) yield;
      const text = bytes.toString().trim();
      if (bytes.length > HUGE_CHARS) yield;
      const entry = entrySchema.safeParse(parseJson(text)).data;
      if (!entry && text) this.damagedLines++;
      if (!entry || entry.id > wanted) continue;
      wanted = entry.parent;
      this.offset = offset;
      yield entry;
    }
  }
}

export function readLog<Result>(path: string, read: (reader: LogReader) => Result): Result {
  const [result] = walkLog(path, (reader) => [read(reader)]);
  return result as Result;
}

/** The same for a reading that pauses. */
export async function readLogPaced<Result>(
  path: string,
  read: (reader: LogReader) => Promise<Result>,
): Promise<Result> {
  const walk = walkLog(path, (reader) => [reader]);
  try {
    return await read(walk.next().value);
  } catch (error) {
    throw fileError(`read ${path}`, error);
  } finally {
    walk.return(undefined);
  }
}

/** The log stays open, as it was at the first step, until the walk ends or is left. */
export function* walkLog<Item>(path: string, walk: (reader: LogReader) => Iterable<Item>): Generator<Item> {
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    yield* walk(new LogReader(path, fd));
  } catch (error) {
    throw fileError(`read ${path}`, error);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** All entries of the present branch, oldest first. */
export function readBranch(path: string): { header?: Header; entries: Entry[] } {
  return readLog(path, (reader) => ({ header: reader.header, entries: [...reader.branch()].reverse() }));
}

type IsFirst = (entry: Entry, count: number) => boolean;

/** From a branch's newest entry back to the first that `isFirst` picks, turned oldest first. */
export function backTo(branch: Iterable<Entry>, isFirst: IsFirst): Entry[] {
  const entries: Entry[] = [];
  for (const entry of branch) if (isFirst(entry, entries.push(entry))) break;
  return entries.reverse();
}

/** The same from a reader's `steps`, with keys let in at each gap. */
export async function pacedBackTo(steps: Iterable<Entry | undefined>, isFirst: IsFirst): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const entry of steps) {
    if (!entry) await letKeysIn();
    else if (isFirst(entry, entries.push(entry))) break;
  }
  return entries.reverse();
}

function parseHeader(value: unknown, path: string): Header {
  const header = headerSchema.safeParse(value).data;
  if (header) return header;
  throw isRecord(value) && typeof value.version === "number" && value.version > LOG_VERSION
    ? new IcodeError("session_too_new", `${path} was written by a newer icode. Upgrade icode to open it.`)
    : new IcodeError("session_damaged", `The first line of ${path} is damaged. Repair it, or start a new session.`);
}
