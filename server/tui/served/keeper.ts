import { setTimeout as sleep } from "node:timers/promises";
import type { AgentEvent, Command, Core, CoreOptions, Prompt } from "../../agent/protocol.ts";
import { letKeysIn } from "../../base/paced.ts";
import { errorCode } from "../../base/problem.ts";
import type { App } from "../app.ts";
import type { Feature } from "../ui.ts";
import { reasonOf } from "../words/problems.ts";
import { served } from "../words/served.ts";
import { type Desk, encodeDesk, readDesk, removeDesk, writeDesk } from "./desk.ts";
import type { Suggestions } from "./suggestions.ts";

// A kill loses at most this much typing.
const SAVE_DELAY_MS = 250;
// How stale the desk's time may get while the agent works. It dates a stop that nobody saw, such as a power cut.
const ALIVE_MS = 60_000;
// The TUI of a server that has just died may still be ending its commands.
const RELEASE_WAIT = { tries: 50, gapMs: 100 };

/** Keeps a served terminal's desk up to date, and takes up what the last TUI left on it. */
export class DeskKeeper implements Feature {
  readonly #path: string;
  readonly #app: App;
  readonly #suggestions: Suggestions;
  /** Nothing is saved until what was on the desk is back in the interface. */
  #restored = false;
  /** The desk is a newer icode's, and is left as it is. */
  #isForeign = false;
  #saved: { parts: unknown[]; atMs: number } = { parts: [], atMs: 0 };
  #sending: Prompt[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(path: string, app: App, suggestions: Suggestions) {
    [this.#path, this.#app, this.#suggestions] = [path, app, suggestions];
  }

  /** If the desk's session cannot be opened, a new one gets its unsent messages and says why. */
  async openCore(open: (options: Partial<CoreOptions>) => Promise<Core>): Promise<Core> {
    const app = this.#app;
    let desk: ReturnType<typeof readDesk>;
    let failure: string | undefined;
    let core: Core | undefined;
    try {
      desk = readDesk(this.#path);
      for (const prompt of desk ? [desk.draft, ...desk.sending.toReversed()] : []) app.composer.takeBack(prompt);
      for (let tries = 1; desk && !core; tries++) {
        const { sessionId, queue, isRecent: carryOn, cwd: workdir, agent, model, approval } = desk;
        core = await open({ workdir, agent, model, approval, recovery: { sessionId, queue, carryOn } }).catch(
          (error) => {
            if (errorCode(error) !== "session_in_use" || tries === RELEASE_WAIT.tries) throw error;
            return sleep(RELEASE_WAIT.gapMs, undefined);
          },
        );
      }
    } catch (error) {
      const message = reasonOf(error);
      failure = desk ? served.notResumed(message, desk.sessionId) : message;
      this.#isForeign = !desk && errorCode(error) === "newer_format";
      for (const prompt of desk?.queue.toReversed() ?? []) app.composer.takeBack(prompt);
    }
    core ??= await open({});
    if (failure) app.apply({ type: "warning", problem: { code: "not_resumed", message: failure } });
    for (const suggested of desk?.suggestions ?? []) this.#suggestions.add(suggested);
    this.#restored = !this.#isForeign;
    this.save();
    return core;
  }

  /** Reading its files, or a hook, may hold a message up for seconds. */
  sent(command: Command): void {
    if (command.type === "prompt") this.#sending = [...this.#sending, command];
  }

  /** The desk follows the log at once, so that no message is lost or sent twice. */
  react(event: AgentEvent): void {
    const isPrompt = event.type === "entry" && event.entry.type === "prompt";
    const settles = isPrompt || ["opened", "queue", "returned"].includes(event.type);
    if (settles) this.#sending = [];
    if (settles || event.type === "session" || (event.type === "activity" && (this.#timer || this.#hasChanged)))
      this.save();
  }

  /** Called for each frame, so it only compares. */
  drawn(): void {
    const isStale = this.#app.progress.busy && Date.now() - this.#saved.atMs > ALIVE_MS;
    if (isStale || this.#hasChanged) this.#timer ??= setTimeout(() => this.#saveBetweenKeys(), SAVE_DELAY_MS);
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const desk = this.#take();
    if (desk) this.#write(desk);
  }

  /** Any other save that comes meanwhile takes its place. */
  async #saveBetweenKeys(): Promise<void> {
    const [timer, desk] = [this.#timer, this.#take()];
    const encoded = desk && (await encodeDesk(desk));
    await letKeysIn();
    if (timer !== this.#timer) return;
    this.#timer = undefined;
    if (!encoded) return;
    this.#write(encoded);
    this.drawn();
  }

  /** What is on the desk now, which from here on counts as saved. */
  #take(): Desk | undefined {
    const { progress, composer } = this.#app;
    const { session, queue } = progress;
    if (!this.#restored || !session) return undefined;
    this.#saved = { parts: this.#parts(), atMs: Date.now() };
    const { id: sessionId, cwd, agent, model, approval } = session;
    const picks = { agent, model: model?.bound ? undefined : model?.id, approval };
    const [sending, draft, suggestions] = [this.#sending, composer.ownDraft.prompt, this.#suggestions.waiting];
    return { sessionId, cwd, ...picks, queue, sending, draft, suggestions };
  }

  #write(desk: Desk | Buffer[]): void {
    try {
      writeDesk(this.#path, desk);
    } catch (error) {
      this.#app.notify(reasonOf(error), "warning");
    }
  }

  /** A user who exits is done with it. Otherwise it is left as it is now, whatever happens after. */
  close(userLeft: boolean): void {
    if (userLeft && !this.#isForeign) removeDesk(this.#path);
    else this.save();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#restored = false;
  }

  get #hasChanged(): boolean {
    return this.#parts().some((part, index) => part !== this.#saved.parts[index]);
  }

  #parts(): unknown[] {
    const { ownDraft } = this.#app.composer;
    return [ownDraft, ownDraft.outline, this.#suggestions.waiting];
  }
}
