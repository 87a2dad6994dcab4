import { existsSync } from "node:fs";
import { HUGE_CHARS, letKeysIn } from "../base/paced.ts";
import { IcodeError, toProblem } from "../base/problem.ts";
import { type SessionStore, shortId } from "../sessions/store.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import { type Addon, Addons } from "./addons.ts";
import { Approvals } from "./approval/approvals.ts";
import { Delegation } from "./delegation/delegation.ts";
import { Extensions } from "./extensions/addon.ts";
import { makeTurn } from "./external/make-turn.ts";
import { Hooks } from "./hooks/addon.ts";
import type { Host } from "./host.ts";
import { Journal } from "./journal.ts";
import { Listing } from "./library/listing.ts";
import { Mcp } from "./mcp/mcp.ts";
import type { SessionStart } from "./open.ts";
import type { Activity, Prompt, Recovery, SessionInfo } from "./protocol.ts";
import { commitPrompt, PromptQueue, type Queued } from "./queue.ts";
import { checkPrompt, noModel, workdirGone } from "./refusals.ts";
import { Scope } from "./scope.ts";
import { announceKit } from "./setup/announce.ts";
import type { Kit } from "./setup/kit.ts";
import { Skills } from "./skills/skills.ts";
import { Tasks } from "./tasks/tasks.ts";
import { Telemetry } from "./telemetry/addon.ts";
import { Changes } from "./undo/changes.ts";

/** What keeps a session busy. `ended` never rejects. */
interface Running {
  interrupt(): void;
  cutStep?(): void;
  ended: Promise<void>;
}

/** An open session: its parts, and the one turn or other work that may be running in it. */
export class Session {
  readonly store: SessionStore;
  readonly scope: Scope;
  readonly queue: PromptQueue;
  readonly approvals: Approvals;
  readonly tasks: Tasks;
  readonly changes: Changes;
  readonly delegation: Delegation;
  readonly listing: Listing;
  readonly extensions: Extensions = new Extensions(this);
  readonly hooks: Hooks = new Hooks(this);
  readonly telemetry: Telemetry = new Telemetry(this);
  readonly addons: Addons;
  readonly skills: Skills = new Skills(this);
  readonly mcp: Mcp = new Mcp(this);
  #running: Running | undefined;

  constructor(
    { store, log, entries, kit }: SessionStart,
    { options, choices, emit }: Pick<Host, "options" | "choices" | "emit">,
  ) {
    this.store = store;
    const addons: Addon[] = [this.skills, this.mcp, this.extensions, this.hooks, this.telemetry];
    this.addons = new Addons(addons, (scope) => void (scope === this.scope && this.announce()));
    this.scope = new Scope({
      ...{ options, emit, kit },
      addons: this.addons,
      journal: new Journal(log, entries, emit),
      folder: store.folder(log.id),
      makeToolbox: (scope: Scope): Toolbox => this.tasks.toolbox(scope, this.delegation.tools()),
    });
    this.queue = new PromptQueue(emit);
    this.approvals = new Approvals(this.scope, choices, entries);
    this.tasks = new Tasks(this.scope);
    this.changes = new Changes(this.scope, this.tasks);
    this.delegation = new Delegation(this);
    this.listing = new Listing(this.scope, store, () => this.announce());
  }

  get info(): SessionInfo {
    const { kit, journal, toolbox } = this.scope;
    const { cwd, agent, profile, modelIsBound: bound, memoryFiles } = kit;
    const { id, saved } = journal.log;
    return {
      ...{ id, shortId: shortId(id), title: this.listing.title, saved, cwd, memoryFiles },
      agent: agent.display_name,
      model: profile && { id: profile.id, name: profile.name, bound },
      approval: this.approvals.mode,
      toolCount: toolbox.specs.length,
    };
  }

  /** Shows the session to the front end, and deals with whatever its last process left unfinished. */
  async begin({ entries, warnings }: SessionStart, recovery?: Recovery): Promise<void> {
    const { emit, journal, kit } = this.scope;
    await this.tasks.endLeftovers().catch((error) => warnings.push(toProblem(error)));
    await this.changes.recover(entries);
    emit({ type: "opened", session: this.info, entries });
    this.addons.equip(kit, false);
    const carriesOn = journal.history.turn === "open" && recovery?.carryOn === true && existsSync(kit.cwd);
    if (carriesOn) journal.closeCalls(({ started }) => started);
    else if (journal.history.turn === "open") journal.endTurn({ outcome: "interrupted", durationMs: 0 });
    for (const prompt of recovery?.queue ?? []) {
      await this.#accept(prompt, (queued) => this.queue.add(queued));
    }
    if (carriesOn) this.#startTurn(false);
    else this.#rest();
    announceKit(kit, undefined, emit);
    for (const problem of warnings) emit({ type: "warning", problem });
  }

  /** Tells the front end that `info` has changed. */
  announce(): void {
    this.scope.emit({ type: "session", session: this.info });
  }

  /** `afresh`: warnings that have been given are given again. */
  equip(kit: Kit, afresh = false): void {
    const before = afresh ? undefined : this.scope.kit;
    this.scope.equip(kit);
    this.announce();
    announceKit(kit, before, this.scope.emit);
    this.addons.equip(kit, afresh);
  }

  /** `action` completes "Then …", as in "change the model". */
  requireIdle(action: string): void {
    if (this.#running)
      throw new IcodeError("busy", `The agent is working. Let it finish or interrupt it, then ${action}.`);
  }

  prompt(prompt: Prompt): Promise<void> {
    return this.#accept(prompt, (queued) => {
      if (this.#running) {
        this.queue.add(queued);
        this.tasks.wake();
      } else if (queued.reminders) this.#startWith(queued);
      else {
        this.#checkReady();
        this.queue.add(queued);
        this.#startWithQueue();
      }
    });
  }

  continue(): void {
    const { journal, retries } = this.scope;
    if (this.#running) retries.skipWait();
    else if (journal.history.turn === "interrupted" || journal.history.turn === "failed") {
      this.#checkReady();
      this.#startTurn(false);
    }
  }

  sendNow(): void {
    if (!this.queue.isEmpty) this.#running?.cutStep?.();
  }

  /**
   * Runs something other than a turn, when idle, without holding up commands. A failure becomes a warning. Messages
   * typed meanwhile start a turn once it has succeeded, and otherwise go back to the user.
   */
  work(activity: Activity, job: (signal: AbortSignal) => Promise<void>): void {
    const { emit } = this.scope;
    const controller = new AbortController();
    const { signal } = controller;
    emit({ type: "activity", activity });
    const run = async (): Promise<void> => {
      await job(signal);
      if (!signal.aborted) await this.queue.screen(this.addons, false, signal);
      this.#running = undefined;
      if (!signal.aborted) this.queue.take((queued) => this.#startWith(queued), 1);
    };
    const ended = run()
      .catch((error) => {
        this.#running = undefined;
        if (!signal.aborted) emit({ type: "warning", problem: toProblem(error) });
      })
      .then(() => void (this.#running || this.#rest()));
    this.#running = { interrupt: (): void => controller.abort(), ended };
  }

  /** The user's own interrupt. */
  stop(): Promise<void> {
    if (this.#running) void this.addons.tell({ type: "interrupt", scope: this.scope }, AbortSignal.abort());
    return this.interrupt();
  }

  /** Resolves once the session has come to rest. */
  async interrupt(): Promise<void> {
    while (this.#running) {
      this.#running.interrupt();
      await this.#running.ended;
    }
  }

  async close(): Promise<void> {
    await this.interrupt();
    await Promise.all([this.tasks.close(), this.changes.close(), this.listing.close(), this.addons.close()]);
    this.scope.journal.log.close();
  }

  /** A message that cannot be taken goes back to the user, with the reason. */
  async #accept(prompt: Prompt, take: (queued: Queued) => void): Promise<void> {
    try {
      checkPrompt(prompt.text);
      if (prompt.text.length > HUGE_CHARS) {
        await this.scope.journal.log.expectPrompt(prompt.text);
        await letKeysIn();
      }
      const attached = prompt.files?.length ? await this.tasks.attach(prompt.files) : undefined;
      take({ prompt, attached, reminders: this.addons.screens ? undefined : [] });
    } catch (error) {
      this.scope.emit({ type: "returned", ...prompt, problem: toProblem(error) });
    }
  }

  #checkReady(): void {
    const { kit, emit } = this.scope;
    if (!kit.profile && !kit.agent.acp) throw noModel();
    if (existsSync(kit.cwd)) return;
    emit({ type: "workdir_gone", cwd: kit.cwd });
    throw workdirGone(kit.cwd);
  }

  #startWith(queued: Queued): void {
    const { journal } = this.scope;
    this.#checkReady();
    const isFirst = !journal.log.saved;
    commitPrompt(journal, queued, false);
    if (isFirst) this.announce();
    this.#startTurn(true);
  }

  /** Screening may ask a question, whose answer must not wait behind the present command. */
  #startWithQueue(): void {
    this.work({ kind: "model" }, () => Promise.resolve());
  }

  #startTurn(isNew: boolean): void {
    const { scope, queue, addons, approvals, tasks, changes } = this;
    const notices = async (atStart: boolean, signal: AbortSignal): Promise<string[]> => [
      ...(atStart ? await changes.beginTurn(isNew, signal) : []),
      ...tasks.notices(atStart && isNew),
    ];
    const maxSteps = scope.options.maxSteps ?? scope.settings["agent.max_turns"];
    const turn = makeTurn({ scope, queue, addons, approvals, changes, notices, isNew, maxSteps });
    let isStopped = false;
    const interrupt = (): void => {
      isStopped = true;
      turn.interrupt();
    };
    const ended = turn.run().then(() => {
      this.#running = undefined;
      changes.endTurn();
      // A message may have come while the addons held up the end of the turn.
      if (!isStopped && !queue.isEmpty && scope.journal.history.turn === "done") this.#startWithQueue();
      else this.#rest();
    });
    this.#running = { interrupt, cutStep: (): void => turn.cutStep(), ended };
  }

  #rest(): void {
    const { emit, journal } = this.scope;
    const { turn } = journal.history;
    this.queue.returnAll();
    emit({ type: "activity", activity: { kind: "idle", last: turn === "open" ? undefined : turn } });
  }
}
