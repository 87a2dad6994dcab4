import { join } from "node:path";
import { digest } from "../../base/digest.ts";
import { writeAtomically } from "../../base/files.ts";
import { imageFormat } from "../files/formats.ts";

const MAX_PICTURES = 50;

/** Keeps a document's pictures as files that `view_image` can open. */
export class Pictures {
  readonly #folder: string | undefined;
  readonly #saved = new Set<string>();

  constructor(folder: string | undefined) {
    this.#folder = folder;
  }

  get wanted(): boolean {
    return this.#folder !== undefined && this.#saved.size < MAX_PICTURES;
  }

  /** Gives the path, or `not-extracted`. */
  async save(read: () => Promise<Buffer | undefined> | Buffer): Promise<string> {
    const bytes = this.wanted ? await read() : undefined;
    const format = bytes && imageFormat(bytes);
    if (!this.#folder || !bytes || !format) return "not-extracted";
    const path = join(this.#folder, `figure-${digest(bytes).slice(0, 12)}.${format}`);
    if (!this.#saved.has(path)) writeAtomically(path, bytes, { mode: 0o600 });
    this.#saved.add(path);
    return path;
  }
}
