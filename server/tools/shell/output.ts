import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileError } from "../../base/problem.ts";
import type { Secrets } from "../../base/secrets.ts";
import { keepHeapSmall } from "../../base/v8-flags.ts";
import type { Cap } from "../cap.ts";
import { newOutputPath } from "../long-text.ts";
import type { Workspace } from "../tool.ts";
import { plainTextStream } from "./plain-text.ts";

const MAX_SAVED_MIB = 32;
const FLOOD_CHARS = 1_000_000;
// A screen or two, twenty times a second, is all that anyone can watch.
const LIVE_CHARS = 8000;
const LIVE_INTERVAL_MS = 50;

/** A command's output: cleaned, masked, shown live, saved if it is long, and held in memory only at its two ends. */
export class CommandOutput {
  readonly path: string;
  /** Its end, as far as it has been shown. */
  latest = "";
  readonly #plain = plainTextStream();
  readonly #masked: ReturnType<Secrets["maskStream"]>;
  readonly #cap: Cap;
  #show: (text: string) => void;
  #head = "";
  #tail = "";
  #chars = 0;
  #room: number;
  /** Unset until there is a file. */
  #savedBytes: number | undefined;
  #inBackground = false;
  /** Why the file does not hold it all. */
  #shortfall: string | undefined;
  #unshown = "";
  #pause: NodeJS.Timeout | undefined;

  constructor({ outputDir, secrets, cap }: Workspace, show: (text: string) => void) {
    this.path = newOutputPath(outputDir, "log");
    this.#masked = secrets.maskStream();
    [this.#cap, this.#room, this.#show] = [cap, cap.page, show];
  }

  /** So far. `text` has a gap only if it is over the cap, in the part that capping takes out. */
  get result(): { text: string; rest: string } {
    const where = this.#shortfall ?? `It is saved in ${this.path}: use read_file or grep on that.`;
    return { text: this.#head + this.#tail, rest: `The output has ${this.#chars} characters. ${where}` };
  }

  push(piece: string): void {
    this.#add(this.#masked.push(this.#plain.push(piece)));
    if (!this.#pause) this.#showLatest();
  }

  end(): void {
    this.#add(this.#masked.push(this.#plain.end()) + this.#masked.end());
    this.#showLatest();
    clearTimeout(this.#pause);
  }

  /** The call is over, but the command is not. All of it goes to the file, which begins again when it is full. */
  keep(show: () => void): void {
    this.#showLatest();
    [this.#show, this.#inBackground] = [show, true];
    if (this.#savedBytes === undefined) this.#save(this.#head);
  }

  #add(text: string): void {
    this.#chars += text.length;
    if (this.#chars > FLOOD_CHARS) keepHeapSmall();
    if (this.#savedBytes !== undefined) this.#save(text);
    else {
      this.#room -= this.#cap.share(text);
      if (this.#room < 0) this.#save(this.#head + text);
    }
    this.#unshown = lastOf(this.#unshown, text, LIVE_CHARS);
    if (this.#inBackground) return;
    const { chars } = this.#cap;
    const room = chars - this.#head.length;
    this.#head += text.slice(0, room);
    // Cut now and then, not at each piece, which would copy all of it each time.
    const later = text.slice(room);
    const isLong = this.#tail.length + later.length > 2 * chars;
    this.#tail = isLong ? lastOf(this.#tail, later, chars) : this.#tail + later;
  }

  #save(text: string): void {
    if (this.#shortfall && !this.#inBackground) return;
    const isFirst = this.#savedBytes === undefined;
    const room = MAX_SAVED_MIB * 1024 * 1024 - (this.#savedBytes ?? 0);
    const bytes = Buffer.byteLength(text);
    this.#savedBytes = (this.#savedBytes ?? 0) + bytes;
    try {
      if (isFirst) mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      if (bytes <= room) appendFileSync(this.path, text, { mode: 0o600 });
      else if (this.#inBackground) {
        writeFileSync(
          this.path,
          `[Earlier output was dropped at ${MAX_SAVED_MIB} MiB.]\n${this.#unshown || this.latest}${text}`,
        );
        this.#savedBytes = bytes;
      } else {
        appendFileSync(this.path, Buffer.from(text).subarray(0, room));
        this.#shortfall = `Its first ${MAX_SAVED_MIB} MiB are saved in ${this.path}.`;
      }
    } catch (error) {
      this.#shortfall = `${fileError("save it", error).message} Or filter the output.`;
    }
  }

  #showLatest(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    if (!this.#unshown) return;
    this.latest = lastOf(this.latest, this.#unshown, LIVE_CHARS).toWellFormed();
    this.#show(this.#unshown.toWellFormed());
    this.#unshown = "";
    this.#pause = setTimeout(() => this.#showLatest(), LIVE_INTERVAL_MS);
  }
}

function lastOf(earlier: string, later: string, chars: number): string {
  return (later.length >= chars ? later : earlier + later).slice(-chars);
}
