import type { Secrets } from "./secrets.ts";

const MAX_LINES = 2000;
const MAX_LINE_CHARS = 2000;

export type Level = "info" | "warning" | "error";

export interface LogLine {
  /** A time since 1970. */
  atMs: number;
  level: Level;
  /** One word for where it happened, such as `model` or `tool`. */
  source: string;
  text: string;
}

/** The latest of what has happened in this process. It is never written to disk. */
export class Log {
  readonly lines: LogLine[] = [];
  /** Whoever is showing it. */
  watcher: (() => void) | undefined;
  secrets: Secrets | undefined;

  write(level: Level, source: string, text: string): void {
    // Masked before it is cut, since half a secret would not be recognised. The copy lets go of the long original.
    const kept = Buffer.from((this.secrets?.mask(text) ?? text).slice(0, MAX_LINE_CHARS)).toString();
    if (this.lines.push({ atMs: Date.now(), level, source, text: kept }) > MAX_LINES) this.lines.shift();
    this.watcher?.();
  }
}

export const log: Log = new Log();
