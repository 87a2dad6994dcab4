import { accessSync, constants, existsSync, lstatSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { MiB } from "../../../../shared/limits.ts";
import type { Env } from "../../../base/home.ts";
import { letKeysIn, paced } from "../../../base/paced.ts";
import { attempt } from "../../../base/problem.ts";
import { isWithin } from "../../../tools/files/target.ts";
import {
  absent,
  Disk,
  type FileState,
  foldersAbove,
  fullStamp,
  large,
  unreadable,
  unusualModes,
} from "../file-state.ts";
import { CommittedFiles } from "./committed.ts";
import { Git, tooManyFiles } from "./git.ts";
import { Notes } from "./notes.ts";
import { type Slot, wipeSlot } from "./slots.ts";

const MAX_FILES = 250_000;
const MAX_FIRST_BYTES = 1024 * MiB;
// What later snapshots may add before the store is started afresh.
const MAX_GROWTH_BYTES = 512 * MiB;
const FRESH_MS = 2000;
// Git looks through the pack that it is writing for each file that it adds, which takes quadratic time.
const BATCH_FILES = 5000;
const LEAST_PACKED_FILES = 100;
/** Git looks into a nested repository only if the index has something there, so it is given this. */
const SEED = ".icode-nested";
const EMPTY_HASH = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";
const NEVER = [".[gG][iI][tT]", ".hg/", ".svn/", ".jj/", ".icode-*.tmp"];
const OUTSIDE_REPOSITORIES = ["node_modules/", ".venv/", "__pycache__/", ".cache/", ".npm/"];

export interface Place {
  cwd: string;
  /** Ours, which may lie inside `cwd`. */
  ownFolders: string[];
  maxFileBytes: number;
  session: string;
  env: Env;
}

/** A file that may differ from the snapshot. */
export interface Found {
  path: string;
  before: FileState;
  /** Set unless it can be copied. */
  state: FileState | undefined;
  stamp: string;
  size: number;
  mode: number;
  changedMs: number;
  bornMs: number;
}

export interface Survey {
  startedMs: number;
  /** When the snapshot that it is compared with began. 0: there is none yet. */
  sinceMs: number;
  found: Found[];
}

/** The latest state of a working directory, in a private git directory: a way to learn what changed, and what it was. */
export class Snapshot {
  readonly place: Place;
  readonly git: Git;
  readonly slot: Slot;
  readonly #root: string;
  readonly #signal: AbortSignal;
  readonly #committed: CommittedFiles;
  #notes: Notes;
  #takenMs: number;
  #isOwn: boolean;

  private constructor(place: Place, slot: Slot, root: string, signal: AbortSignal) {
    [this.place, this.slot, this.#root, this.#signal] = [place, slot, root, signal];
    this.git = new Git(join(slot.folder, "git"), root, place.env, signal);
    this.#committed = new CommittedFiles(this.git, root);
    const notes = Notes.load(slot.folder);
    this.#notes = notes ?? new Notes(root);
    this.#takenMs = notes?.root === root ? (slot.found?.takenMs ?? 0) : 0;
    this.#isOwn = slot.found?.session === place.session;
  }

  static async open(place: Place, slot: Slot, signal: AbortSignal): Promise<Snapshot> {
    const { cwd } = place;
    // A repository's ignore rules hold in its subfolders too, unless they would hide the whole working directory.
    const top = [cwd, ...foldersAbove(cwd)].find((folder) => existsSync(join(folder, ".git"))) ?? cwd;
    let snapshot = new Snapshot(place, slot, top, signal);
    snapshot.git.init();
    const input = [`./${relative(top, cwd)}`];
    const check = [...snapshot.#ignoreRules(), "check-ignore", "--no-index", "-z", "--stdin"];
    if (top !== cwd && (await snapshot.git.run(check, { input })).length)
      snapshot = new Snapshot(place, slot, cwd, signal);
    rmSync(join(slot.folder, "git/index.lock"), { force: true });
    if (!snapshot.#takenMs || snapshot.isLost) await snapshot.reset();
    return snapshot;
  }

  /** Whether this session has taken it. Another's only saves work: what differs from it is no news to this one. */
  get isTaken(): boolean {
    return this.#takenMs > 0 && this.#isOwn;
  }

  /** Git would take a missing index for an empty one, and so every file for a new one. */
  get isLost(): boolean {
    return this.#notes.storedFiles > 0 && !existsSync(join(this.slot.folder, "git/index"));
  }

  get isBloated(): boolean {
    return this.#notes.storedBytes - this.#notes.firstBytes > MAX_GROWTH_BYTES;
  }

  async reset(): Promise<void> {
    [this.#notes, this.#takenMs] = [new Notes(this.#root), 0];
    await wipeSlot(this.slot.folder);
    this.git.init();
  }

  /** Says on disk whether a command is running, whose changes only this snapshot can show. */
  hold(held: boolean): void {
    this.slot.note({ session: this.place.session, takenMs: this.#takenMs, held });
  }

  /** Finds the files that may differ from the snapshot, which stays as it is. */
  async survey(): Promise<Survey> {
    const startedMs = Date.now();
    const { fresh, uncopied } = this.#notes;
    const [dirty, unknown, committed] = await Promise.all([
      this.git.run(["diff-files", "-z"]),
      this.#listUnknown(),
      this.#listCommitted(),
    ]);
    const befores = new Map<string, FileState>();
    await letKeysIn();
    await paced(unknown, (name) => befores.set(name, absent), this.#signal);
    for (const [name, state] of committed) befores.set(name, state);
    for (let at = 0; at < dirty.length; at += 2) {
      const name = dirty[at + 1] ?? "";
      const [mode = "", , hash = ""] = dirty[at]?.slice(1).split(" ") ?? [];
      if (!name.endsWith(`/${SEED}`)) befores.set(name, this.#indexed(name, mode, hash));
    }

    const disk = new Disk(this.place.maxFileBytes);
    const stampNow = (name: string): string => fullStamp(disk.inspect(join(this.#root, name)).stats);
    const missed = new Set<string>();
    await paced(fresh, ([name, stamp]) => void (befores.has(name) || stampNow(name) === stamp || missed.add(name)));
    for (const line of missed.size ? await this.git.run(["ls-files", "-z", "--stage"]) : []) {
      const name = line.slice(line.indexOf("\t") + 1);
      if (missed.has(name)) befores.set(name, this.#indexed(name, line.slice(0, 6), line.slice(7, 47)));
    }
    await paced(uncopied, ([name, [stamp, why]]) => {
      if (stampNow(name) === stamp) befores.delete(name);
      else befores.set(name, { kind: "unknown", why });
    });

    const found: Found[] = [];
    const look = ([name, before]: [string, FileState]): void => {
      const path = join(this.#root, name);
      const { stats, state } = disk.inspect(path);
      const { size = 0, mode = 0, ctimeMs: changedMs = 0, birthtimeMs: bornMs = 0 } = stats ?? {};
      // One file that git cannot read would fail the whole snapshot.
      const mayBeClosed = stats?.isFile() && (!(mode & 0o400) || stats.uid !== process.geteuid?.());
      const isClosed = mayBeClosed && !attempt(() => accessSync(path, constants.R_OK) ?? true);
      const stamp = fullStamp(stats);
      found.push({ path, before, state: isClosed ? unreadable : state, stamp, size, mode, changedMs, bornMs });
    };
    await paced(befores, look, this.#signal);
    return { startedMs, sinceMs: this.#takenMs, found };
  }

  /** Brings the snapshot up to what a survey found. The first gives way to other work, until it `isAwaited`. */
  async advance({ startedMs, sinceMs, found }: Survey, isAwaited: () => boolean): Promise<void> {
    const notes = this.#notes;
    const [added, removed]: [string[], string[]] = [[], []];
    const settled = [...notes.fresh].filter(([, stamp]) => Number(stamp.split(":").at(-1)) < startedMs - FRESH_MS);
    for (const [name] of settled) notes.fresh.delete(name);
    const room = sinceMs ? notes.firstBytes + 2 * MAX_GROWTH_BYTES : MAX_FIRST_BYTES;
    const folders = new Set<string>();
    const note = ({ path, before, state, stamp, size, mode, changedMs }: Found): void => {
      const name = path.slice(join(this.#root, "/").length);
      const left = state ?? (notes.storedBytes + size > room ? large : undefined);
      notes.forget(name);
      if (left?.kind === "unknown") notes.uncopied.set(name, [stamp, left.why === "large" ? "large" : "unreadable"]);
      if (left) return void (before.kind !== "absent" && removed.push(name));
      added.push(name);
      for (const folder of foldersAbove(path)) {
        if (folders.has(folder) || !isWithin(this.#root, folder)) break;
        folders.add(folder);
        notes.forget(this.#folderName(folder));
        notes.noteMode(this.#folderName(folder), attempt(() => lstatSync(folder).mode) ?? 0o755);
      }
      notes.storedBytes += size;
      notes.storedFiles++;
      if ((mode & constants.S_IFMT) === constants.S_IFREG) notes.noteMode(name, mode);
      if (changedMs > startedMs - FRESH_MS) notes.fresh.set(name, stamp);
    };
    // If not everything fits, small files are the likeliest to be someone's work.
    const fits = found.reduce((sum, { size }) => sum + size, notes.storedBytes) <= room;
    await paced(fits ? found : found.toSorted((a, b) => a.size - b.size), note, this.#signal);
    if (!sinceMs) notes.firstBytes = notes.storedBytes;
    // Before the index: after a kill in between, git finds these files again.
    if (found.length || !sinceMs || settled.length) notes.save(this.slot.folder);

    if (removed.length) await this.#setEntries(removed.map((name) => `0 ${"0".repeat(40)}\t${name}`));
    const packing =
      added.length >= LEAST_PACKED_FILES && (await this.#canPack()) ? ["-c", "core.bigFileThreshold=0"] : [];
    for (let at = 0; at < added.length; at += BATCH_FILES) {
      const args = [...packing, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
      await this.git.run(args, { input: added.slice(at, at + BATCH_FILES), gently: !sinceMs && !isAwaited() });
    }
    [this.#takenMs, this.#isOwn] = [startedMs, true];
  }

  /** As they were when a file in them last changed. */
  folderModesAbove(path: string): Record<string, number> | undefined {
    return unusualModes(foldersAbove(path), (folder) => this.#notes.modes.get(this.#folderName(folder)));
  }

  #folderName(folder: string): string {
    return `${relative(this.#root, folder)}/`;
  }

  /** The ignored files that the index lacks, and should have. */
  async #listCommitted(): Promise<[string, FileState][]> {
    const { cwd, ownFolders } = this.place;
    const isWanted = (path: string): boolean =>
      isWithin(cwd, path) && !ownFolders.some((folder) => isWithin(folder, path)) && existsSync(path);
    const lacking = await this.#committed.lacking(this.#ignoreRules());
    return lacking.filter(([name]) => isWanted(join(this.#root, name)));
  }

  /** The files that the index lacks, ignored ones aside. */
  async #listUnknown(): Promise<string[]> {
    const { cwd, ownFolders } = this.place;
    const own = ownFolders
      .filter((folder) => folder !== this.#root && isWithin(this.#root, folder))
      .map((folder) => `/${relative(this.#root, folder).replace(/[^\w/]/gu, "\\$&")}/`);
    const patterns = [...NEVER, ...own, ...(existsSync(join(this.#root, ".git")) ? [] : OUTSIDE_REPOSITORIES)];
    const args = [...this.#ignoreRules(), "ls-files", "-z", "--others", "--exclude-standard"];
    args.push(...patterns.map((pattern) => `--exclude=${pattern}`));
    if (cwd !== this.#root) args.push("--", `:(literal)${relative(this.#root, cwd)}/`);
    for (const seeded = new Set<string>(); ; ) {
      const names = await this.git.run(args);
      if (names.length > MAX_FILES) throw tooManyFiles();
      const nested = names.filter((name) => name.endsWith("/") && !seeded.has(name));
      if (!nested.length) return names.filter((name) => !name.endsWith("/"));
      for (const folder of nested) seeded.add(folder);
      await this.#setEntries(nested.map((folder) => `100644 ${EMPTY_HASH}\t${folder}${SEED}`));
    }
  }

  #ignoreRules(): string[] {
    const path = join(this.#root, ".git/info/exclude");
    return existsSync(path) ? ["-c", `core.excludesFile=${path}`] : [];
  }

  #indexed(name: string, gitMode: string, hash: string): FileState {
    if (gitMode === "120000") return { kind: "link", hash, mode: 0 };
    return { kind: "file", hash, mode: this.#notes.modes.get(name) ?? (gitMode === "100755" ? 0o755 : 0o644) };
  }

  async #setEntries(input: string[]): Promise<void> {
    await this.git.run(["update-index", "-z", "--index-info"], { input });
  }

  /** One pack is far cheaper than a file for each object, but git before 2.37 would write a pack for each. */
  async #canPack(): Promise<boolean> {
    const [, major = 0, minor = 0] = /(\d+)\.(\d+)/.exec((await this.git.run(["version"])).join())?.map(Number) ?? [];
    return major > 2 || minor >= 37;
  }
}
