import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { limits, MiB } from "../../../shared/limits.ts";
import type { ServerText } from "../../../shared/server-phrases.ts";
import { printableLine } from "../../base/printable.ts";
import { fileError, IcodeError } from "../../base/problem.ts";
import type { TerminalFolder } from "../terminals/store.ts";

const MAX_NAME_BYTES = 255;

/** A file on its way to disk, a part at a time. Each has a folder of its own, so no name can meet another. */
export class Upload {
  readonly #name: string;
  readonly #terminal: TerminalFolder;
  readonly #id = randomBytes(6).toString("hex");
  #bytes = 0;

  constructor(terminal: TerminalFolder, name: string) {
    this.#terminal = terminal;
    this.#name = name;
  }

  add(base64: string): void {
    if (!isPlainName(this.#name)) {
      const rule = `It may be ${MAX_NAME_BYTES} bytes long, with no slash or control character` as const;
      throw new IcodeError(
        "bad_name",
        `That file's name cannot be used. ${rule}. Rename the file and try again.` satisfies ServerText,
      );
    }
    const data = Buffer.from(base64, "base64");
    if (data.toString("base64") !== base64) {
      throw new IcodeError(
        "bad_upload",
        "The file arrived damaged. Reload the page and try again." satisfies ServerText,
      );
    }
    this.#bytes += data.length;
    if (this.#bytes > limits.uploadBytes) {
      const message: ServerText = `${this.#name} is over the limit of ${limits.uploadBytes / MiB} MiB. Copy it over with scp, and name its path.`;
      throw new IcodeError("too_large", message);
    }
    // Writing before the next part is read is what keeps memory bounded.
    this.#onDisk(() => {
      mkdirSync(this.#arriving, { recursive: true, mode: 0o700 });
      appendFileSync(join(this.#arriving, this.#name), data, { mode: 0o600 });
    });
  }

  /** Gives the file's path. */
  finish(): string {
    this.#onDisk(() => {
      mkdirSync(this.#terminal.uploads, { recursive: true, mode: 0o700 });
      renameSync(this.#arriving, this.#arrived);
    });
    return join(this.#arrived, this.#name);
  }

  discard(): void {
    try {
      for (const folder of [this.#arriving, this.#arrived]) rmSync(folder, { recursive: true, force: true });
    } catch {
      // What is left goes with the terminal.
    }
  }

  get #arriving(): string {
    return join(this.#terminal.arriving, this.#id);
  }

  get #arrived(): string {
    return join(this.#terminal.uploads, this.#id);
  }

  #onDisk(action: () => void): void {
    try {
      action();
    } catch (error) {
      throw fileError(`save ${this.#name}`, error);
    }
  }
}

function isPlainName(name: string): boolean {
  const fits = Buffer.byteLength(name) <= MAX_NAME_BYTES && name.isWellFormed();
  return fits && printableLine(name) === name && !/[/\\]|^[.\s]*$/.test(name);
}
