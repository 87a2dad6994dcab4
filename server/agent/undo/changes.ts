import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { unlessAborted } from "../../base/abort.ts";
import type { Problem } from "../../base/problem.ts";
import { attempt, IcodeError, toProblem } from "../../base/problem.ts";
import type { Entry } from "../../sessions/entries.ts";
import { stampOf } from "../../tools/files/inspect.ts";
import type { Writes } from "../../tools/toolbox.ts";
import type { Scope } from "../scope.ts";
import type { Tasks } from "../tasks/tasks.ts";
import type { Recorder } from "./recorder.ts";

// Long enough for the request to be on its way.
const WARM_UP_DELAY_MS = 300;
// Past this the request goes without the news, which then waits for the next prompt.
const MAX_NEWS_WAIT_MS = 2000;
// A command that seems to hang for longer than this needs explaining.
const PATIENCE_MS = 5000;
const SLOW_START: Problem = {
  code: "first_snapshot",
  message:
    "This command waits for the first snapshot of this large folder, so that it can be undone. Later ones are quick.",
};

/** What the session's tools, its sub-agents' included, have done to files. Its parts load when there is first a need. */
export class Changes {
  readonly #scope: Scope;
  readonly #tasks: Tasks;
  #recorder: Promise<Recorder> | undefined;
  #warmUp: NodeJS.Timeout | undefined;
  #tidying: Promise<void> | undefined;

  constructor(scope: Scope, tasks: Tasks) {
    [this.#scope, this.#tasks] = [scope, tasks];
  }

  get recorder(): Promise<Recorder> {
    this.#recorder ??= import("./recorder.ts").then(
      ({ Recorder }) => new Recorder(this.#scope, () => this.#tasks.hasBackground),
    );
    return this.#recorder;
  }

  /** Learns what the model has seen of files, and finishes whatever a process that was killed left half done. */
  async recover(entries: readonly Entry[]): Promise<void> {
    this.recall(entries);
    if (!existsSync(join(this.#scope.folder, "undo"))) return;
    const [{ recover }, recorder] = await Promise.all([import("./recover.ts"), this.recorder]);
    await recover(recorder, entries).catch((error) => this.#warn(error));
  }

  /** The model knows each file as these entries last showed it. */
  recall(entries: readonly Entry[]): void {
    for (const entry of entries) {
      if (entry.type === "tool_result" && entry.result.seen) this.#tasks.seen.set(...entry.result.seen);
    }
  }

  /** Resolves with what to tell the model. A turn that is not new is being continued. */
  async beginTurn(isNew: boolean, signal: AbortSignal): Promise<string[]> {
    const { options, settings, kit, journal } = this.#scope;
    const isWatched = options.frontEnd === "tui";
    const wantsNews = isNew && settings["workspace.change_notice.enabled"];
    const mayBeWarm = this.#recorder !== undefined || (isWatched && journal.history.facts.turns > 1);
    const recorder = mayBeWarm ? await this.recorder : undefined;
    await this.#tidying;
    if (!recorder?.watcher.isWarm) {
      clearTimeout(this.#warmUp);
      const warmUp = async (): Promise<void> => (await this.recorder).watcher.warmUp();
      if (isWatched) this.#warmUp = setTimeout(warmUp, WARM_UP_DELAY_MS);
    } else if (wantsNews) {
      const late = sleep(MAX_NEWS_WAIT_MS, undefined, { ref: false });
      await unlessAborted(Promise.race([recorder.watcher.look().told, late]), signal);
    }
    return wantsNews && recorder ? recorder.news.take(kit.cwd) : [];
  }

  /** Runs `act`, and records what it changed. `command` is the text of one that may write anything. */
  async track<Result>(writes: Writes, act: () => Promise<Result>, signal: AbortSignal, command = ""): Promise<Result> {
    if (writes === "anything") return this.#trackCommand(command, act, signal);
    // The call was worked out from the files as they are now, and it may have to wait.
    const stamps = (): string => writes.map((path) => attempt(() => stampOf(statSync(path)))).join();
    const planned = stamps();
    const check = (): void => {
      signal.throwIfAborted();
      if (stamps() === planned) return;
      throw new IcodeError("target_changed", "The file changed just now, so nothing was done. Look at it again.");
    };
    return (await this.recorder).files(writes, check, act);
  }

  endTurn(): void {
    this.#tidying = this.#recorder
      ?.then(async (recorder) => {
        if (recorder.endTurn()) (await import("./prune.ts")).prune(recorder);
      })
      .catch((error) => this.#warn(error));
  }

  async close(): Promise<void> {
    clearTimeout(this.#warmUp);
    await this.#tidying;
    await (await this.#recorder)?.watcher.close();
  }

  async #trackCommand<Result>(command: string, act: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const recorder = await this.recorder;
    const slow = recorder.watcher.isWarm
      ? undefined
      : setTimeout(() => this.#scope.emit({ type: "warning", problem: SLOW_START }), PATIENCE_MS);
    const start = (): Promise<Result> => {
      clearTimeout(slow);
      return act();
    };
    return recorder.command(command, start, signal).finally(() => clearTimeout(slow));
  }

  #warn(error: unknown): void {
    this.#scope.emit({ type: "warning", problem: toProblem(error) });
  }
}
