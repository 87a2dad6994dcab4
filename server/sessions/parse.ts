import { IcodeError } from "../base/problem.ts";
import { type Entry, entrySchema, type Header, headerSchema, LOG_VERSION } from "./entries.ts";

export interface ParsedLog {
  /** Absent when the log was cut inside its first line. */
  header?: Header;
  entries: Entry[];
  /** Numbers of the lines that could not be read. */
  damagedLines: number[];
  /** The length of the log without a torn last line. */
  soundBytes: number;
}

const NEWLINE = 0x0a;

/** Reads all that can be read of a log. `path` is for messages. */
export function parseLog(bytes: Buffer, path: string): ParsedLog {
  const log: ParsedLog = { entries: [], damagedLines: [], soundBytes: 0 };
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    const text = bytes.toString("utf8", start, end).trim();
    start = end;
    const value = parseJson(text);
    if (text && value === undefined && bytes[end - 1] !== NEWLINE) {
      log.damagedLines.push(line);
      break;
    }
    log.soundBytes = end;
    if (!text) continue;
    if (!log.header) {
      log.header = parseHeader(value, path);
      continue;
    }
    const entry = entrySchema.safeParse(value).data;
    if (entry) log.entries.push(entry);
    else log.damagedLines.push(line);
  }
  return log;
}

function parseHeader(value: unknown, path: string): Header {
  const header = headerSchema.safeParse(value).data;
  if (header) return header;
  const version = value instanceof Object && "version" in value ? value.version : undefined;
  throw typeof version === "number" && version > LOG_VERSION
    ? new IcodeError("session_too_new", `${path} was written by a newer icode. Upgrade icode to open it.`)
    : new IcodeError("session_damaged", `The first line of ${path} is damaged. Repair it, or start a new session.`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
