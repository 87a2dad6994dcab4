import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname } from "node:path";
import { KiB, MiB } from "../../../shared/limits.ts";
import { errorCode, fileError } from "../../base/problem.ts";
import { inBrief } from "../words/problems.ts";

const VERSION = 1;
const READ_BYTES = 1 * MiB;
// A longer prompt would push all the others out of the part that is read. Its session still has it.
const MAX_SAVED_CHARS = 64 * KiB;

function readTail(path: string, bytes: number): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const buffer = Buffer.alloc(Math.min(size, bytes));
    return buffer.toString("utf8", 0, readSync(file, buffer, 0, buffer.length, size - buffer.length));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return "";
    throw error;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function parseLine(line: string): string[] {
  try {
    const { version, text } = JSON.parse(line.trim());
    return version === VERSION && typeof text === "string" ? [text] : [];
  } catch {
    // Torn by a crash, or cut by the bounded read.
    return [];
  }
}

/** Earlier prompts. The file is only ever appended to, a line in one write, so instances can share it. */
export class PromptHistory {
  #path: string | undefined;
  readonly #warn: (message: string) => void;
  #added: string[] = [];
  #knowsSettings = false;

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  /** With no path, prompts are remembered only until exit. Those typed before the settings were read are saved now. */
  saveIn(path: string | undefined): void {
    const early = this.#knowsSettings ? [] : this.#added.splice(0);
    [this.#path, this.#knowsSettings] = [path, true];
    for (const text of early) this.add(text);
  }

  /** Newest first and without repeats. This instance's own prompts come before those of others. */
  list(): string[] {
    let saved: string[] = [];
    this.#withFile("read", (path) => {
      saved = readTail(path, READ_BYTES).split("\n").flatMap(parseLine);
    });
    return [...new Set([...saved, ...this.#added].reverse())];
  }

  add(text: string): void {
    this.#added.push(text);
    if (text.length > MAX_SAVED_CHARS) return;
    this.#withFile("save", (path) => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      const mend = /[^\n]/.test(readTail(path, 1)) ? "\n" : "";
      appendFileSync(path, `${mend}${JSON.stringify({ version: VERSION, at: Date.now(), text })}\n`, { mode: 0o600 });
    });
  }

  #withFile(verb: string, use: (path: string) => void): void {
    try {
      if (this.#path) use(this.#path);
    } catch (error) {
      this.#warn(inBrief(fileError(`${verb} the prompt history in ${this.#path}`, error)));
    }
  }
}
