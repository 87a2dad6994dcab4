import { HUGE_CHARS, letKeysIn } from "../../base/paced.ts";
import type { Reply } from "../../models/conversation.ts";
import { ModelError, type ModelRequest } from "../../models/model.ts";
import type { Tool } from "../../tools/tool.ts";
import type { History } from "../history.ts";
import type { Scope } from "../scope.ts";
import { type Budget, budgetOf, isStored, outputRoom } from "./budget.ts";
import type { Order } from "./compaction.ts";
import { Meter } from "./meter.ts";
import { countHuge, sum } from "./tokens.ts";
import { contextTools } from "./tools.ts";

type Folding = Order & { reason: "agent" };

function isOverflow(error: unknown): error is ModelError {
  return error instanceof ModelError && error.code === "context_overflow";
}

/** Keeps one agent's conversation within its model's window. */
export class Context {
  readonly #scope: Scope;
  readonly #meter: Meter;
  /** What the model asked for. It waits until every call has its result, and lapses with a rollback. */
  readonly #foldings = new WeakMap<History, Folding>();
  /** The windows that services have named, and the profiles that are known to trim. */
  readonly #served = new WeakMap<object, number>();
  readonly #trimming = new WeakSet<object>();

  constructor(scope: Scope) {
    this.#scope = scope;
    this.#meter = new Meter(scope);
  }

  get tools(): readonly Tool[] {
    return contextTools(this.#scope);
  }

  get budget(): Budget {
    const { settings, kit } = this.#scope;
    return budgetOf(settings, kit.profile && (this.#served.get(kit.profile) ?? kit.profile.maxContextTokens));
  }

  get maxResultTokens(): number {
    return this.budget.quarter;
  }

  /** Makes room if need be, then asks. `ask` calls `fitted`, and records its reply. */
  async within(signal: AbortSignal, ask: () => Promise<Reply>): Promise<Reply> {
    const { settings, journal } = this.#scope;
    const { history } = journal;
    const isOn = !settings["context.disabled"];
    const folding = this.#foldings.get(history);
    this.#foldings.delete(history);
    if (folding) await this.compact(folding, signal);
    await countHuge(history.messages);
    const isFull = history.overflowed || (!isStored(this.#scope) && this.#meter.read().used > this.budget.input);
    if (isOn && isFull) await this.compact({ reason: "budget" }, signal);

    try {
      return await this.#watch(ask);
    } catch (error) {
      const mayHelp = isOn && isOverflow(error) && !this.#isSmaller(error);
      if (!mayHelp || !(await this.compact({ reason: "overflow" }, signal))) throw error;
      return this.#watch(ask);
    }
  }

  fitted(): Pick<ModelRequest, "messages" | "maxOutputTokens"> {
    const { used, guessed } = this.#meter.read();
    const { budget } = this;
    // A stored conversation may stay at the top of the window for good, and its replies must not dwindle with the room.
    const least = isStored(this.#scope) ? budget.window - budget.input : 0;
    const maxOutputTokens = Math.max(least, outputRoom(budget, used, guessed));
    return { messages: this.#scope.journal.history.messages, maxOutputTokens };
  }

  /** Resolves with whether there was anything to do. If it rejects, the history is as it was. */
  async compact(order: Order, signal: AbortSignal): Promise<boolean> {
    const { Compaction } = await import("./compaction.ts");
    const [scope, reading] = [this.#scope, this.#meter.read()];
    await scope.addons.tell({ type: "compaction", scope, trigger: order.reason, usedTokens: reading.used }, signal);
    const changed = await new Compaction(scope, reading, order, signal).run();
    if (changed) this.announce();
    return changed;
  }

  /** Has the turns folded before the next request. False if others wait for that already. */
  foldLater(folding: Folding): boolean {
    const { history } = this.#scope.journal;
    if (this.#foldings.has(history)) return false;
    this.#foldings.set(history, folding);
    return true;
  }

  announce(): void {
    const { emit, journal } = this.#scope;
    const { messages, facts } = journal.history;
    const usedTokens = messages.length && this.#meter.read().used;
    emit({ type: "context_use", usedTokens, windowTokens: this.budget.window, cachedTokens: facts.usage.cached });
  }

  /** Tells the user if the service has named a smaller window than the profile's, and goes by that from here on. */
  heed(error: unknown): void {
    const { kit, emit } = this.#scope;
    if (!kit.profile || !isOverflow(error) || !error.windowTokens || !this.#isSmaller(error)) return;
    const { id: model, name, maxContextTokens: assumedTokens } = kit.profile;
    this.#served.set(kit.profile, error.windowTokens);
    emit({ type: "window_too_small", model, name, assumedTokens, servedTokens: error.windowTokens });
  }

  #isSmaller({ windowTokens = Number.POSITIVE_INFINITY }: ModelError): boolean {
    return windowTokens < (this.#scope.kit.profile?.maxContextTokens ?? 0);
  }

  async #watch(ask: () => Promise<Reply>): Promise<Reply> {
    const reply = await ask().catch((error) => {
      this.heed(error);
      throw error;
    });
    if (sum(reply.calls, (call) => call.arguments.length) > HUGE_CHARS) await letKeysIn();
    this.#warnOfTrimming(reply);
    this.announce();
    return reply;
  }

  #warnOfTrimming(reply: Reply): void {
    const { kit, emit } = this.#scope;
    const sent = kit.profile && !this.#trimming.has(kit.profile) && this.#meter.untrimmed(reply);
    if (!kit.profile || !sent) return;
    this.#trimming.add(kit.profile);
    const cause = `The server read only ${reply.usage?.input} of about ${sent} tokens, so it may be dropping the start of the conversation.`;
    const next = `Raise its context size (for Ollama, OLLAMA_CONTEXT_LENGTH), and give "${kit.profile.name}" the same as its window.`;
    emit({ type: "warning", problem: { code: "prompt_trimmed", message: `${cause} ${next}` } });
  }
}
