import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileError } from "../../base/problem.ts";
import type { Secrets } from "../../base/secrets.ts";
import { MAX_RESULT_CHARS, PAGE_CHARS } from "../cap.ts";
import { plainTextStream } from "./plain-text.ts";

const MAX_SAVED_MIB = 32;
// A screen or two, twenty times a second, is all that anyone can watch.
const LIVE_CHARS = 8000;
const LIVE_INTERVAL_MS = 50;

/** A command's output: cleaned, masked, shown live, saved if it is long, and held in memory only at its two ends. */
export class CommandOutput {
  readonly #plain = plainTextStream();
  readonly #masked: ReturnType<Secrets["maskStream"]>;
  readonly #path: string;
  readonly #show: (text: string) => void;
  #head = "";
  #tail = "";
  #chars = 0;
  #savedBytes = 0;
  /** Why the file does not hold it all. */
  #shortfall: string | undefined;
  #unshown = "";
  #pause: NodeJS.Timeout | undefined;

  constructor(outputDir: string, secrets: Secrets, show: (text: string) => void) {
    this.#path = join(outputDir, `${randomUUID().slice(0, 8)}.log`);
    this.#masked = secrets.maskStream();
    this.#show = show;
  }

  push(piece: string): void {
    this.#add(this.#masked.push(this.#plain.push(piece)));
    if (!this.#pause) this.#showLatest();
  }

  /** `text` has a gap only if it is over the cap, in the part that capping takes out. */
  end(): { text: string; rest: string } {
    this.#add(this.#masked.push(this.#plain.end()) + this.#masked.end());
    this.#showLatest();
    clearTimeout(this.#pause);
    const where = this.#shortfall ?? `It is saved in ${this.#path}: use read_file or grep on that.`;
    return { text: this.#head + this.#tail, rest: `The output has ${this.#chars} characters. ${where}` };
  }

  #add(text: string): void {
    this.#chars += text.length;
    if (this.#chars > PAGE_CHARS) this.#save(this.#savedBytes === 0 ? this.#head + text : text);
    const room = MAX_RESULT_CHARS - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail = lastOf(this.#tail, text.slice(room), MAX_RESULT_CHARS);
    this.#unshown = lastOf(this.#unshown, text, LIVE_CHARS);
  }

  #save(text: string): void {
    if (this.#shortfall) return;
    const room = MAX_SAVED_MIB * 1024 * 1024 - this.#savedBytes;
    const bytes = Buffer.byteLength(text);
    try {
      if (this.#savedBytes === 0) mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      appendFileSync(this.#path, bytes > room ? Buffer.from(text).subarray(0, room) : text, { mode: 0o600 });
      this.#savedBytes += bytes;
      if (bytes > room) this.#shortfall = `Its first ${MAX_SAVED_MIB} MiB are saved in ${this.#path}.`;
    } catch (error) {
      this.#shortfall = `${fileError("save it", error).message} Or filter the output.`;
    }
  }

  #showLatest(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    if (!this.#unshown) return;
    this.#show(this.#unshown.toWellFormed());
    this.#unshown = "";
    this.#pause = setTimeout(() => this.#showLatest(), LIVE_INTERVAL_MS);
  }
}

function lastOf(earlier: string, later: string, chars: number): string {
  return (later.length >= chars ? later : earlier + later).slice(-chars);
}
