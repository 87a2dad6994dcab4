import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { MiB } from "../../../shared/limits.ts";
import { configHome } from "../../base/home.ts";
import { attempt, errorCode, errorText } from "../../base/problem.ts";
import { realPath } from "../../tools/files/target.ts";
import type { Scope } from "../scope.ts";
import type { Copies } from "./copies.ts";
import type { FileState } from "./file-state.ts";
import { type Miss, SnapshotError } from "./phrases.ts";
import type { Change } from "./records.ts";
import { changesIn, secure } from "./snapshots/compare.ts";
import { claimAnySlot, claimOwnSlot, pruneSlots, type Slot } from "./snapshots/slots.ts";
import { Snapshot, type Survey } from "./snapshots/snapshot.ts";

/** Who hears of what a look finds. It is asked for when the look begins. */
export interface Audience {
  /** Whether the changes may have to be undone, so that copies are needed. */
  keeps: boolean;
  /** Whether a command is running. */
  isBusy: boolean;
  hear(changes: Change[]): void;
  /** `reason` completes "… because". */
  miss(reason: Miss): void;
}

/** Looks at the working directory, one look at a time, and tells what has changed since the last. */
export class Watcher {
  readonly #scope: Scope;
  readonly #copies: Copies;
  readonly #audience: () => Audience;
  readonly #closing = new AbortController();
  #queue: Promise<unknown> = Promise.resolve();
  #slot: { cwd: string; slot: Slot } | undefined;
  #snapshot: Snapshot | undefined;
  #known = new Map<string, FileState>();
  /** Looking again in this directory would be of no use. */
  #refusal: { cwd: string; error: unknown } | undefined;
  #isBroken = false;
  #isAwaited = false;

  constructor(scope: Scope, copies: Copies, audience: () => Audience) {
    [this.#scope, this.#copies, this.#audience] = [scope, copies, audience];
  }

  get #root(): string {
    return join(configHome(this.#scope.options.env), "snapshots");
  }

  /** Whether a look would be a quick one, from a snapshot that this session took, perhaps in an earlier process. */
  get isWarm(): boolean {
    if (this.#isBroken) return false;
    if (this.#snapshot?.place.cwd === this.#scope.kit.cwd) return this.#snapshot.isTaken;
    const found = this.#ownSlot()?.found;
    return found?.session === this.#scope.journal.log.id && found.takenMs > 0;
  }

  /** Whether the snapshot is the one from before a command that was cut off. */
  get wasHeld(): boolean {
    return this.#ownSlot()?.found?.held === true;
  }

  /** Our own tools have left a file so, and no look need report that. */
  know(path: string, state: FileState): void {
    this.#known.set(path, state);
  }

  /** Runs a step between two looks. */
  inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(step);
    this.#queue = result.catch(() => {});
    return result;
  }

  /**
   * `told` resolves once the audience has heard, and `done` once the snapshot has caught up as well. Each gives the
   * reason if it failed, and neither rejects. `between` runs between the two, whatever happens.
   */
  look(between?: () => void): { told: Promise<Miss | undefined>; done: Promise<Miss | undefined> } {
    let survey: Survey | undefined;
    this.#isAwaited = true;
    const told = this.#guarded(async (audience) => {
      const known = this.#known;
      this.#known = new Map();
      const snapshot = await this.#open(audience);
      const found = await snapshot.survey();
      const changes = snapshot.isTaken ? await changesIn(found, snapshot, known) : [];
      if (audience.keeps) await secure(changes, snapshot, this.#copies);
      audience.hear(changes);
      survey = found;
    });
    const heard = this.inTurn(() => told.finally(between));
    const advanced = this.#guarded(async ({ isBusy }) => {
      if (!survey || !this.#snapshot) return;
      await this.#snapshot.advance(survey, () => this.#isAwaited);
      this.#snapshot.hold(isBusy);
      if (!survey.sinceMs) await pruneSlots(this.#root);
    });
    return { told: heard, done: advanced.then(async (reason) => (await told) ?? reason) };
  }

  /** Takes the first snapshot before a command has to wait for it. A failure is reported to the first that does. */
  warmUp(): void {
    void this.inTurn(async () => {
      // A command may have come first, and be waiting already.
      const isAwaited = this.#isAwaited;
      if (!this.isWarm) this.look();
      this.#isAwaited = isAwaited;
    });
  }

  /** A command is about to run. Should we be killed, the snapshot is kept for this session to find what it did. */
  hold(): void {
    this.#snapshot?.hold(true);
  }

  async close(): Promise<void> {
    // A first snapshot can take long, and nothing depends on it.
    if (!this.#snapshot?.isTaken) this.#closing.abort();
    await this.#queue;
    this.#closing.abort();
    this.#leave();
  }

  #guarded(step: (audience: Audience) => Promise<void>): Promise<Miss | undefined> {
    return this.inTurn(async () => {
      const audience = this.#audience();
      try {
        await step(audience);
        return undefined;
      } catch (error) {
        this.#isBroken = true;
        if (/^(no_git|too_many_files)$/.test(errorCode(error) ?? ""))
          this.#refusal = { cwd: this.#scope.kit.cwd, error };
        const reason: Miss =
          error instanceof SnapshotError ? error.message : `the snapshot failed (${errorText(error)})`;
        audience.miss(reason);
        return reason;
      }
    });
  }

  async #open({ keeps, miss }: Audience): Promise<Snapshot> {
    const { kit, options, settings, folder, journal } = this.#scope;
    const { cwd } = kit;
    const { signal } = this.#closing;
    signal.throwIfAborted();
    if (this.#refusal?.cwd === cwd) throw this.#refusal.error;
    if (!existsSync(cwd)) throw new SnapshotError("workdir_gone", "the working directory is gone");
    if (this.#isBroken) this.#snapshot = undefined;
    this.#slot = { cwd, slot: this.#ownSlot() ?? claimAnySlot(this.#root, cwd) };
    const { slot } = this.#slot;
    if (!this.#snapshot) {
      const ownFolders = [configHome(options.env), dirname(folder)].map(realPath);
      const maxFileBytes = settings["rollback.max_file_mb"] * MiB;
      const place = { cwd, ownFolders, maxFileBytes, session: journal.log.id, env: options.env };
      this.#snapshot = await Snapshot.open(place, slot, signal);
    }
    if (this.#isBroken || this.#snapshot.isLost || (this.#snapshot.isBloated && !keeps)) await this.#snapshot.reset();
    this.#isBroken = false;
    if (keeps && !this.#snapshot.isTaken) miss("the snapshot from before it is lost");
    return this.#snapshot;
  }

  #ownSlot(): Slot | undefined {
    const { kit, journal } = this.#scope;
    if (this.#slot?.cwd === kit.cwd) return this.#slot.slot;
    this.#leave();
    const slot = attempt(() => claimOwnSlot(this.#root, kit.cwd, journal.log.id));
    this.#slot = slot && { cwd: kit.cwd, slot };
    return slot;
  }

  #leave(): void {
    this.#slot?.slot.release();
    [this.#slot, this.#snapshot] = [undefined, undefined];
  }
}
