import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../base/files.ts";
import { attempt } from "../../base/problem.ts";
import { type Disk, type FileState, hasContent, hashOf } from "./file-state.ts";

/** The contents that a session may have to put back, each in a plain file named by its hash. Reading them needs no git. */
export class Copies {
  /** By this process. */
  addedBytes = 0;
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  path(hash: string): string {
    return join(this.#folder, hash);
  }

  has(hash: string): boolean {
    return existsSync(this.path(hash));
  }

  add(hash: string, bytes: Buffer): void {
    if (this.has(hash)) return;
    writeAtomically(this.path(hash), bytes, { mode: 0o600 });
    this.addedBytes += bytes.length;
  }

  /** The state of a file, with a copy kept of it. */
  take(path: string, disk: Disk): FileState {
    const { state, bytes } = disk.read(path);
    if (!bytes || !hasContent(state)) return state;
    if (!this.read(state.hash)) rmSync(this.path(state.hash), { force: true });
    this.add(state.hash, bytes);
    return state;
  }

  /** Undefined if the copy is missing or damaged. */
  read(hash: string): Buffer | undefined {
    const bytes = attempt(() => readFileSync(this.path(hash)));
    return bytes && hashOf(bytes) === hash ? bytes : undefined;
  }

  get totalBytes(): number {
    return this.#names().reduce((sum, name) => sum + statSync(this.path(name)).size, 0);
  }

  keepOnly(hashes: Set<string>): void {
    for (const name of this.#names()) if (!hashes.has(name)) rmSync(this.path(name), { force: true });
  }

  #names(): string[] {
    return attempt(() => readdirSync(this.#folder)) ?? [];
  }
}
