import { unlessAborted } from "../../base/abort.ts";
import { hookSources } from "../../extensions/hooks/sources.ts";
import type { Addon, Finished, Moment, Passage } from "../addons.ts";
import type { Prompt } from "../protocol.ts";
import type { Session } from "../session.ts";
import type { Kit } from "../setup/kit.ts";
import type { Firing } from "./firing.ts";
import type { ListedHooks } from "./protocol.ts";

/** The user's hooks. Their code loads once there is a hooks file. */
export class Hooks implements Addon {
  readonly #session: Session;
  /** Resolves once the latest rules are in force. */
  #loading: Promise<Firing> | undefined;
  /** Set while nothing is loading, and the hooks of the session's start have finished. */
  #ready: Firing | undefined;
  #begun: Promise<void> | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  get screens(): boolean {
    return this.#loading !== undefined && (this.#ready?.screens ?? true);
  }

  equip({ cwd, config: { project } }: Kit, afresh: boolean): void {
    const { options, journal } = this.#session.scope;
    const before = this.#loading;
    const isRestored = journal.log.saved;
    // A project that is trusted before the first message still sees its session start.
    const isStart = !before && (!this.#begun || !isRestored);
    this.#begun ??= Promise.resolve();
    if (!before && !hookSources(options.env, project).length) return;
    const made = before ?? import("./firing.ts").then(({ Firing }) => new Firing(this.#session));
    const loading = made.then((firing) => {
      firing.rules.load(cwd, project, afresh);
      if (isStart) this.#begun = firing.begin(isRestored);
      return firing;
    });
    [this.#loading, this.#ready] = [loading, undefined];
    // Whoever uses it next hears of a failure.
    this.#whenBegun()?.then(
      (firing) => {
        if (this.#loading === loading) this.#ready = firing;
      },
      () => {},
    );
  }

  screen(prompt: Prompt, midTurn: boolean, signal: AbortSignal): Promise<string[]> | undefined {
    const begun = this.#whenBegun();
    return begun && unlessAborted(begun, signal).then((firing) => firing.screen(prompt, midTurn, signal));
  }

  beforeCall(passage: Passage): Promise<void> | undefined {
    return this.#loading?.then((firing) => firing.beforeCall(passage));
  }

  afterCall(finished: Finished): Promise<void> | undefined {
    return this.#loading?.then((firing) => firing.afterCall(finished));
  }

  hear(moment: Moment, signal: AbortSignal): Promise<void> | undefined {
    // Hooks that could not load stop a turn at its start, and are not missed elsewhere.
    const missing = moment.type === "turn_start" ? undefined : (): void => {};
    return this.#loading?.then((firing) => firing.hear(moment, signal), missing);
  }

  async list(): Promise<ListedHooks[]> {
    return ((await this.#loading)?.rules.files ?? []).map(({ source, hooks }) => ({
      path: source.path,
      hooks: hooks.filter(({ enabled }) => enabled).map(({ id, event, mode }) => ({ id, event, mode })),
    }));
  }

  async close(): Promise<void> {
    const loading = this.#loading;
    this.#loading = undefined;
    await (await loading?.catch(() => undefined))?.close();
  }

  #whenBegun(): Promise<Firing> | undefined {
    return this.#loading?.then(async (firing) => {
      await this.#begun;
      return firing;
    });
  }
}
