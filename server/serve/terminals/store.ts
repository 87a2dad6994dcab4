import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { TerminalInfo } from "../../../shared/protocol.ts";
import type { Env } from "../../base/home.ts";
import { fileError, type Problem } from "../../base/problem.ts";
import type { ProcessId } from "../../base/processes.ts";
import { readStored, saveStored } from "../../base/stored.ts";

const VERSION = 1;
const RECORD = "terminal.json";

/** What brings a terminal back after a restart. */
export interface TerminalRecord extends Pick<TerminalInfo, "kind" | "name" | "cwd"> {
  openedMs: number;
  env: Env;
  /** Its latest program, which a later server ends if it is still there. */
  process?: ProcessId;
}

const schema: z.ZodMiniType<TerminalRecord> = z.object({
  version: z.literal(VERSION),
  kind: z.enum(["agent", "shell"]),
  name: z.optional(z.string()),
  cwd: z.string(),
  openedMs: z.number(),
  env: z.record(z.string(), z.string()),
  process: z.optional(z.object({ pid: z.number(), started: z.string() })),
});

/** One terminal's private folder: its record, its TUI's desk and its uploads. */
export class TerminalFolder {
  readonly id: string;
  readonly desk: string;
  readonly uploads: string;
  /** Uploads that are still arriving. */
  readonly arriving: string;
  readonly #path: string;
  #record: TerminalRecord;

  constructor(parent: string, id: string, record: TerminalRecord) {
    this.id = id;
    this.#path = join(parent, id);
    this.desk = join(this.#path, "desk.json");
    this.uploads = join(this.#path, "uploads");
    this.arriving = join(this.#path, "arriving");
    this.#record = record;
  }

  get record(): Readonly<TerminalRecord> {
    return this.#record;
  }

  /** If it cannot be saved, nothing has changed. */
  save(change: Partial<TerminalRecord> = {}): void {
    const [path, record] = [join(this.#path, RECORD), { ...this.#record, ...change }];
    saveStored(path, { version: VERSION, ...record }, { action: `save the terminal in ${path}` });
    this.#record = record;
  }

  /** The record goes first: a folder without one is cleared away at the next start. */
  remove(): void {
    try {
      rmSync(join(this.#path, RECORD), { force: true });
      rmSync(this.#path, { recursive: true, force: true });
    } catch (error) {
      throw fileError(`remove ${this.#path}`, error);
    }
  }
}

/** The saved terminals, oldest first. One that cannot be read is reported and left as it is. */
export function readTerminals(parent: string, warn: (problem: Problem) => void): TerminalFolder[] {
  const ids = existsSync(parent) ? readdirSync(parent).filter((name) => /^[0-9a-f]{8}$/.test(name)) : [];
  const folders = ids.flatMap((id) => {
    const path = join(parent, id, RECORD);
    try {
      if (!existsSync(path)) {
        rmSync(join(parent, id), { recursive: true, force: true });
        return [];
      }
      const folder = new TerminalFolder(parent, id, schema.parse(readStored(path, VERSION)));
      rmSync(folder.arriving, { recursive: true, force: true });
      return folder;
    } catch {
      // The parser's own words could quote the environment.
      const message = `A terminal was not brought back: ${path} is unreadable, or from a newer icode. Upgrade, or remove that folder.`;
      warn({ code: "bad_terminal", message });
      return [];
    }
  });
  return folders.sort((a, b) => a.record.openedMs - b.record.openedMs);
}
