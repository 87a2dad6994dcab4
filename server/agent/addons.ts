import type { Problem } from "../base/problem.ts";
import type { ModelProfile } from "../config/model-profiles.ts";
import type { ToolCall } from "../models/conversation.ts";
import type { Model } from "../models/model.ts";
import type { Outcome } from "../sessions/entries.ts";
import type { Refusal } from "../tools/phrases.ts";
import type { ToolKind, ToolResult } from "../tools/result.ts";
import type { Tool } from "../tools/tool.ts";
import type { Prompt } from "./protocol.ts";
import type { Scope } from "./scope.ts";
import type { Kit } from "./setup/kit.ts";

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

/** A tool call on its way. Each addon sees what those before it have made of it. */
export interface Passage {
  readonly scope: Scope;
  readonly signal: AbortSignal;
  readonly kind: ToolKind;
  call: ToolCall;
  /** Keeps the call from running. `text` is for the model. */
  refusal?: { by: "hook" | "extension"; text: Refusal };
  /** What the tool threw, if it did. */
  error?: string;
  /** They are added to the end of the result. */
  readonly notes: string[];
}

export interface Finished extends Passage {
  result: ToolResult;
  /** Unset: it never ran. */
  durationMs?: number;
}

/** Something that is about to happen, or just has. */
export type Moment = { scope: Scope } & (
  | { type: "turn_start"; isNew: boolean }
  | { type: "turn_end"; outcome: Outcome; problem?: Problem }
  | { type: "interrupt" }
  | { type: "call_start"; call: ToolCall; kind: ToolKind }
  /** A person is being asked, or with `approved` is no longer. */
  | { type: "approval"; call: ToolCall; requestId: number; approved?: boolean }
  | { type: "compaction"; trigger: string; usedTokens: number }
);

type Later<Value = void> = Promise<Value> | undefined;

/** Something from outside icode that takes part in a session. Until it has work, it loads none of its code. */
export interface Addon {
  /** The session has opened, or has a new kit. `afresh`: the user asked for a reload. */
  equip?(kit: Kit, afresh: boolean): void;
  /** Asked before each request. A new object breaks the cached prefix, so give the same one until it changes. */
  offer?(step: Step): Later<Offer | undefined>;
  /** What to tell the model before its next request. */
  notices?(step: Step): Later<string[]>;
  /** Whether a message must wait for `screen`. */
  readonly screens?: boolean;
  /** Rejects to send a message back to the user. Otherwise resolves with what to tell the model along with it. */
  screen?(prompt: Prompt, midTurn: boolean, signal: AbortSignal): Later<string[]>;
  /** Before the arguments are checked and anyone is asked. Again if the user edits the command. */
  beforeCall?(passage: Passage): Later;
  /** For refused calls too. */
  afterCall?(finished: Finished): Later;
  /** The session waits for it until `signal` aborts. Only at `turn_start` may it reject, which fails the turn. */
  hear?(moment: Moment, signal: AbortSignal): Later;
  /** Gives the model that an agent's requests go through. */
  wrap?(model: Model, profile: ModelProfile, scope: Scope): Model;
  close?(): Promise<void>;
}

/** A session's addons, asked as one and in order. */
export class Addons {
  readonly #all: readonly Addon[];
  readonly #onOffer: (scope: Scope) => void;

  /** `onOffer` hears that an agent's tools or instructions have changed. */
  constructor(all: readonly Addon[], onOffer: (scope: Scope) => void = () => {}) {
    [this.#all, this.#onOffer] = [all, onOffer];
  }

  get screens(): boolean {
    return this.#all.some((addon) => addon.screens);
  }

  equip(kit: Kit, afresh: boolean): void {
    for (const addon of this.#all) addon.equip?.(kit, afresh);
  }

  /** Brings the agent's tools and instructions up to date, and resolves with what to tell its model. */
  async prepare(step: Step): Promise<string[]> {
    const offers = await Promise.all(this.#all.map((addon) => addon.offer?.(step)));
    if (step.scope.accept(offers.filter((offer) => offer !== undefined))) this.#onOffer(step.scope);
    return (await Promise.all(this.#all.map((addon) => addon.notices?.(step) ?? []))).flat();
  }

  async screen(prompt: Prompt, midTurn: boolean, signal: AbortSignal): Promise<string[]> {
    const reminders: string[] = [];
    for (const addon of this.#all) reminders.push(...((await addon.screen?.(prompt, midTurn, signal)) ?? []));
    return reminders;
  }

  async beforeCall(passage: Passage): Promise<void> {
    for (const addon of this.#all) if (!passage.refusal) await addon.beforeCall?.(passage);
  }

  async afterCall(finished: Finished): Promise<void> {
    for (const addon of this.#all) await addon.afterCall?.(finished);
  }

  async tell(moment: Moment, signal: AbortSignal): Promise<void> {
    await Promise.all(this.#all.map((addon) => addon.hear?.(moment, signal)));
  }

  wrap(model: Model, profile: ModelProfile, scope: Scope): Model {
    return this.#all.reduce((inner, addon) => addon.wrap?.(inner, profile, scope) ?? inner, model);
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((addon) => addon.close?.()));
  }
}
