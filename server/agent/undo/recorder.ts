import { join } from "node:path";
import { MiB } from "../../../shared/limits.ts";
import { unlessAborted } from "../../base/abort.ts";
import type { Problem } from "../../base/problem.ts";
import { fileError, toProblem } from "../../base/problem.ts";
import type { Scope } from "../scope.ts";
import { Disk, missingFolder, sameState, unseen } from "./file-state.ts";
import { News } from "./news.ts";
import type { Gap, Miss } from "./phrases.ts";
import { type Change, type Line, Records } from "./records.ts";
import { type Audience, Watcher } from "./watcher.ts";

const CUT_OFF: Gap = "icode was stopped during a command, and what that changed is not recorded.";

interface RunningCommand {
  isTarget(path: string): boolean;
  gap?: Gap;
}

/** Writes down what each call changes, before the call is reported as finished. */
export class Recorder {
  readonly scope: Scope;
  readonly records: Records;
  readonly watcher: Watcher;
  readonly news: News = new News();
  /** The newest record of the conversation, if this process made it. */
  #record: string | undefined;
  #isThisTurns = false;
  #serial = 0;
  readonly #commands = new Set<RunningCommand>();
  readonly #hasBackground: () => boolean;
  #hadBackground = false;
  #recovering: RunningCommand | undefined;
  readonly #warned = new Set<string>();

  constructor(scope: Scope, hasBackground: () => boolean) {
    [this.scope, this.#hasBackground] = [scope, hasBackground];
    this.records = new Records(join(scope.folder, "undo"));
    this.watcher = new Watcher(scope, this.records.copies, () => this.#audience());
  }

  /** A new one for each piece of work, since it remembers what it has seen. */
  disk(): Disk {
    return new Disk(this.scope.settings["rollback.max_file_mb"] * MiB);
  }

  /** Says whether the turn has a record. The next change starts another. */
  endTurn(): boolean {
    const hasRecord = this.#isThisTurns;
    this.#isThisTurns = false;
    return hasRecord;
  }

  /** The conversation has moved, and the newest record may no longer be part of it. */
  leaveRecord(): void {
    this.#record = undefined;
  }

  /** Records what background commands have written since the last look. */
  async catchUp(): Promise<void> {
    if (this.#mayBeWritten) await this.watcher.look().told;
  }

  /** For a call that writes these files and no others. `check` may call it off at the last moment. */
  files<Result>(paths: string[], check: () => void, act: () => Promise<Result>): Promise<Result> {
    const write = async (): Promise<Result> => {
      check();
      const { copies } = this.records;
      const intended = this.#saving(() =>
        paths.map((path): Change => {
          const before = copies.take(path, this.disk());
          return { path, before, after: unseen, doubt: "cut", madeFolder: missingFolder(path) };
        }),
      );
      const serial = this.#begin({ changes: intended });
      try {
        return await act();
      } finally {
        this.#end(serial, () => {
          const made = intended.map((each) => ({
            ...each,
            doubt: undefined,
            after: copies.take(each.path, this.disk()),
          }));
          const changes = made.filter(({ before, after }) => !sameState(before, after));
          for (const { path, after } of changes) {
            this.watcher.know(path, after);
            this.news.add(path, true);
          }
          return { changes };
        });
      }
    };
    // A look that is being recorded must not see the file change under it. No other look is worth waiting for.
    return this.#mayBeWritten ? this.watcher.inTurn(write) : write();
  }

  /** For a command that may write anything. */
  async command<Result>(text: string, act: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const command: RunningCommand = { isTarget: (await import("./targets.ts")).targetsOf(text) };
    let serial: number | undefined;
    const enter = (isLastTry: boolean): Promise<void> => {
      const { done } = this.watcher.look();
      // Queued straight after that look, so that the next one, for a parallel command, already counts this one in.
      return this.watcher.inTurn(async () => {
        const failure = await done;
        signal.throwIfAborted();
        if (failure && isLastTry) this.#end(this.#begin({}), () => ({ gap: this.#warnOfGap(failure) }));
        if (failure) return;
        this.#saving(() => this.watcher.hold());
        serial = this.#begin({ gap: CUT_OFF });
        this.#commands.add(command);
      });
    };
    try {
      await unlessAborted(enter(false), signal);
      // A failure wipes the store, so a second try mends a damaged one.
      if (serial === undefined) await unlessAborted(enter(true), signal);
      return await act();
    } finally {
      if (serial !== undefined) await this.#finish(command, serial);
    }
  }

  /** Records what commands changed that were running when a process was killed. */
  async recoverCommands(record: string, serials: number[]): Promise<void> {
    if (!this.watcher.wasHeld) return;
    const command: RunningCommand = { isTarget: () => false };
    [this.#record, this.#recovering] = [record, command];
    this.#commands.add(command);
    await this.#finish(command, ...serials);
    this.#recovering = undefined;
  }

  get #mayBeWritten(): boolean {
    return this.#commands.size > 0 || (this.#record !== undefined && (this.#hadBackground || this.#hasBackground()));
  }

  async #finish(command: RunningCommand, ...serials: number[]): Promise<void> {
    await this.watcher.look(() => {
      this.#commands.delete(command);
      for (const serial of serials) this.#end(serial, () => ({ gap: command.gap }));
    }).told;
  }

  #audience(): Audience {
    const commands = [...this.#commands];
    const keeps = this.#mayBeWritten;
    const hasBackground = this.#hasBackground();
    const doubtOf = (path: string): Change["doubt"] =>
      commands.some(({ isTarget }) => isTarget(path)) ? undefined : this.#recovering ? "cut" : "during";
    return {
      keeps,
      isBusy: commands.length > 0,
      hear: (found): void => {
        this.#hadBackground = hasBackground;
        const changes = found.map((change) => ({ ...change, doubt: doubtOf(change.path) }));
        for (const { path, doubt } of changes) this.news.add(path, !doubt);
        if (keeps && this.#record && changes.length) this.records.append(this.#record, { changes });
      },
      miss: (reason): void => {
        for (const command of commands) command.gap = this.#warnOfGap(reason);
      },
    };
  }

  #begin(line: Line): number {
    return this.#saving(() => {
      if (!this.#isThisTurns || !this.#record) {
        const record = this.records.create();
        this.scope.journal.commit({ type: "tracked", record });
        [this.#record, this.#isThisTurns] = [record, true];
      }
      this.records.append(this.#record, { ...line, begins: ++this.#serial });
      return this.#serial;
    });
  }

  /** The call has had its effect, so a failure here must not fail it. What `#begin` wrote then stands. */
  #end(serial: number, line: () => Line): void {
    try {
      this.#saving(() => this.#record && this.records.append(this.#record, { ...line(), ends: serial }));
    } catch (error) {
      this.scope.emit({ type: "warning", problem: toProblem(error) });
    }
  }

  #saving<Result>(save: () => Result): Result {
    try {
      return save();
    } catch (error) {
      throw fileError(`record the change for /rollback in ${this.scope.folder}`, error);
    }
  }

  #warnOfGap(reason: Miss): Gap {
    const message = `What commands change cannot be shown or undone, because ${reason}.`;
    if (!this.#warned.has(message)) {
      const problem: Problem = { code: "no_snapshot", message: `${message} Changes by the file tools still can.` };
      this.scope.emit({ type: "warning", problem });
    }
    this.#warned.add(message);
    return `What a command changed is not recorded, because ${reason}.`;
  }
}
