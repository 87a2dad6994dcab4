import type { Message, Reply } from "../../models/conversation.ts";
import type { ToolSpec } from "../../models/model.ts";
import type { Scope } from "../scope.ts";
import { messageTokens, plainTokens, sum, textTokens } from "./tokens.ts";

export interface Reading {
  /** The size of the next request, as the service would count it. */
  used: number;
  /** The part of that which no service has counted yet. */
  guessed: number;
  /** The estimate for the system prompt and the tools. */
  fixed: number;
  /** The service's tokens for each estimated one. */
  scale: number;
}

// A count further below the estimate than this is not of what was sent.
const LEAST_CREDIBLE_SHARE = 0.5;
// Beyond this, the cause is not the tokenizer but something unseen, such as encrypted reasoning.
const MAX_SCALE = 2;
// No server trims to less, so a lower count is just a made-up one.
const LEAST_TRIMMED_WINDOW = 1500;
// Services write schemas out more tersely than JSON does.
const SCHEMA_SHARE = 0.75;

/** The size of a conversation: the service's latest count, plus an estimate of what came since. Each message is read once. */
export class Meter {
  readonly #scope: Scope;
  #head: { system: string; specs: readonly ToolSpec[]; tokens: number } | undefined;
  #messages: readonly Message[] = [];
  #counted = 0;
  #estimate = 0;
  /** One point in the conversation, by both counts. */
  #anchor = { reported: 0, estimate: 0 };
  #scale = 1;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  read(): Reading {
    const { messages, inherited } = this.#scope.journal.history;
    const fixed = this.#fixed();
    if (messages !== this.#messages) {
      [this.#messages, this.#counted, this.#estimate] = [messages, 0, 0];
      this.#anchor = { reported: 0, estimate: 0 };
    }
    for (const message of messages.slice(this.#counted)) {
      const [sent, own] = [fixed + this.#estimate, messageTokens(message)];
      // A reply that a compaction kept was counted with messages that are now gone.
      const reply = message.role === "assistant" && this.#counted >= inherited ? message.reply : undefined;
      if (reply?.usage && reply.usage.input >= sent * LEAST_CREDIBLE_SHARE) {
        const { input, output } = reply.usage;
        this.#anchor = { reported: input + (reply.native && output ? output : own), estimate: sent + own };
        this.#scale = Math.min(MAX_SCALE, Math.max(1, input / sent));
      }
      this.#estimate += own;
      this.#counted++;
    }
    const guessed = Math.ceil((fixed + this.#estimate - this.#anchor.estimate) * this.#scale);
    return { used: this.#anchor.reported + guessed, guessed: Math.abs(guessed), fixed, scale: this.#scale };
  }

  /** How many tokens went out for the latest reply, if its service counted far fewer. */
  untrimmed({ usage }: Reply): number | undefined {
    const fixed = this.#fixed();
    const isShort = (sent: number): boolean => (usage?.input ?? sent) < sent * LEAST_CREDIBLE_SHARE;
    if (!usage || usage.input < LEAST_TRIMMED_WINDOW || !isShort(fixed + this.#estimate)) return undefined;
    const sent = fixed + sum(this.#messages.slice(0, this.#counted), plainTokens);
    return isShort(sent) ? sent : undefined;
  }

  #fixed(): number {
    const [{ system }, { specs }] = [this.#scope.kit, this.#scope.toolbox];
    if (this.#head?.system !== system || this.#head.specs !== specs) {
      this.#head = {
        system,
        specs,
        tokens: textTokens(system) + Math.ceil(textTokens(JSON.stringify(specs)) * SCHEMA_SHARE),
      };
    }
    return this.#head.tokens;
  }
}
