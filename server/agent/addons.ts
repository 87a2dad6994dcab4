import type { Tool } from "../tools/tool.ts";
import type { Scope } from "./scope.ts";

/** What an addon gives an agent. */
export interface Offer {
  tools?: readonly Tool[];
  /** Joins the system prompt. */
  instructions?: string;
}

/** The start of a step. `atStart`: the first of a turn, or of its continuation. */
export interface Step {
  /** The session's own, or a sub-agent's. */
  scope: Scope;
  atStart: boolean;
  signal: AbortSignal;
}

/** Something from outside icode that takes part in a session. Until it has work, it loads none of its code. */
export interface Addon {
  /** Asked before each request. A new object breaks the cached prefix, so give the same one until it changes. */
  offer?(step: Step): Promise<Offer | undefined> | undefined;
  /** What to tell the model before its next request. */
  notices?(step: Step): Promise<string[]> | undefined;
  close?(): Promise<void>;
}

/** A session's addons, asked as one. */
export class Addons {
  readonly #all: readonly Addon[];

  constructor(all: readonly Addon[]) {
    this.#all = all;
  }

  /** Brings the agent's tools and instructions up to date, and resolves with what to tell its model. */
  async prepare(step: Step): Promise<string[]> {
    const offers = await Promise.all(this.#all.map((addon) => addon.offer?.(step)));
    step.scope.accept(offers.filter((offer) => offer !== undefined));
    return (await Promise.all(this.#all.map((addon) => addon.notices?.(step) ?? []))).flat();
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((addon) => addon.close?.()));
  }
}
