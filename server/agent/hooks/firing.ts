import { IcodeError } from "../../base/problem.ts";
import type { Confirm, Effect } from "../../extensions/hooks/runner.ts";
import type { HookEvent } from "../../extensions/hooks/schema.ts";
import type { ToolCall } from "../../models/conversation.ts";
import type { Finished, Moment, Passage } from "../addons.ts";
import type { Prompt } from "../protocol.ts";
import type { Scope } from "../scope.ts";
import type { Session } from "../session.ts";
import { promptOf, resultOf, subAgentOf, toolOf, usageOf } from "./payloads.ts";
import { Rules } from "./rules.ts";

const SUMMARY_CHARS = 500;
const STATUS = { done: "ok", interrupted: "interrupted", failed: "failed" };

/** Turns what happens in a session into hook events, and their results into what happens next. */
export class Firing {
  readonly rules: Rules;
  readonly #session: Session;
  /** The faults that the user has chosen to go on with. */
  readonly #waived = new Set<string>();
  readonly #attempts = new WeakMap<Scope, number>();

  constructor(session: Session) {
    this.#session = session;
    this.rules = new Rules(session.scope.options, session.scope.emit);
  }

  get screens(): boolean {
    return this.rules.faults.length > 0 || this.rules.runner.has("user_prompt_submit");
  }

  async begin(isRestored: boolean): Promise<void> {
    const { scope } = this.#session;
    if (scope.options.node) return;
    await this.#fire("session_start", scope, () => ({}));
    if (isRestored) await this.#fire("session_restored", scope, () => ({ restored_session_id: scope.journal.log.id }));
  }

  async screen({ text }: Prompt, injected: boolean, signal: AbortSignal): Promise<string[]> {
    const { scope } = this.#session;
    await this.#requireSound(text, signal);
    const more = (): object => ({ text, injected, usage: usageOf(scope), system_prompt: scope.kit.system });
    const effect = await this.#gate("user_prompt_submit", more, { scope, signal, summary: text });
    if (effect?.refusal) throw new IcodeError("hook_blocked", effect.refusal);
    return effect?.reminders ?? [];
  }

  async beforeCall(passage: Passage): Promise<void> {
    const { scope, call, signal } = passage;
    const summary = `${call.name} ${call.arguments}`;
    const effect = await this.#gate("before_tool_call", () => this.#about(passage), { scope, signal, summary, call });
    if (!effect) return;
    if (effect.refusal) passage.refusal = { by: "hook", text: effect.refusal };
    else if (effect.args) {
      passage.call = { ...call, arguments: JSON.stringify(effect.args) };
      passage.notes.push(`[A hook changed the arguments to: ${passage.call.arguments}]`);
    }
    passage.notes.push(...effect.notes);
  }

  async afterCall(finished: Finished): Promise<void> {
    const { scope, call, kind, signal, error, durationMs, result } = finished;
    if (kind === "sub_agent" && durationMs !== undefined) {
      const status = result.status === "interrupted" ? "cancelled" : result.status === "ok" ? "ok" : "failed";
      const summary = result.text.slice(0, SUMMARY_CHARS).toWellFormed();
      const more = (): object => ({ sub_agent: subAgentOf(scope, call), status, result_summary: summary });
      await this.#fire("sub_agent_end", scope, more, signal);
    }
    const more = (): object => ({
      ...this.#about(finished),
      result: resultOf(finished, this.#session.approvals.canConfirm),
    });
    for (const event of error === undefined
      ? (["after_tool_call"] as const)
      : (["after_tool_call", "tool_error"] as const)) {
      const effect = await this.#fire(event, scope, more, signal);
      if (effect?.replacement !== undefined) finished.result = { ...finished.result, text: effect.replacement };
      finished.notes.push(...(effect?.notes ?? []));
    }
  }

  async hear(moment: Moment, signal: AbortSignal): Promise<void> {
    const { scope } = moment;
    const { history } = scope.journal;
    const fire = (event: HookEvent, more: () => object): Promise<unknown> => this.#fire(event, scope, more, signal);
    switch (moment.type) {
      case "turn_start": {
        this.#attempts.set(scope, moment.isNew && !scope.parentCallId ? 1 : (this.#attempts.get(scope) ?? 0) + 1);
        if (scope.parentCallId) return;
        const text = promptOf(scope);
        await this.#requireSound(text, signal);
        await fire("before_turn", () => ({ turn: history.facts.turns, user_text: text, is_retry: !moment.isNew }));
        return;
      }
      case "turn_end": {
        if (scope.parentCallId) return;
        const [status, failed] = [STATUS[moment.outcome], moment.outcome === "failed"];
        await fire("after_turn", () => ({ turn: history.facts.turns, status, failed, usage: usageOf(scope) }));
        return this.rules.runner.settle(signal);
      }
      case "interrupt":
        return void (await fire("user_interrupt", () => ({})));
      case "call_start":
        if (moment.kind === "sub_agent")
          await fire("sub_agent_start", () => ({ sub_agent: subAgentOf(scope, moment.call) }));
        return;
      case "approval": {
        const { call, requestId, approved } = moment;
        const more = (): object => ({
          request_id: requestId,
          caller_name: scope.kit.agent.name,
          tool: toolOf(scope, call),
          approved,
        });
        return void (await fire(approved === undefined ? "approval_requested" : "approval_resolved", more));
      }
      case "compaction": {
        const { trigger, usedTokens } = moment;
        const more = (): object => ({
          trigger,
          usage_pct: usedTokens / scope.context.budget.window,
          tokens_before: usedTokens,
        });
        return void (await fire("pre_compact", more));
      }
    }
  }

  async close(): Promise<void> {
    const { scope } = this.#session;
    if (!scope.options.node) await this.#fire("session_end", scope, () => ({}));
    await this.rules.runner.close();
  }

  /** A file that cannot be read may have held a guard. */
  async #requireSound(summary: string, signal: AbortSignal): Promise<void> {
    const { scope, approvals } = this.#session;
    for (const fault of this.rules.faults.filter((each) => !this.#waived.has(each))) {
      const text = `${fault} Go on without its hooks? One of them may be a guard.` as const;
      if (await approvals.confirm({ text, summary, scope }, signal)) this.#waived.add(fault);
      else throw new IcodeError("bad_hooks", `${fault} Nothing runs until it is mended: try \`icode hook validate\`.`);
    }
  }

  #about({ scope, call }: Passage): object {
    const { parentCallId, journal } = scope;
    const main = this.#session.scope.journal.log.id;
    const origin = {
      kind: parentCallId ? "sub_agent" : scope.options.node ? "workflow_node" : "main",
      session_id: journal.log.id,
      invocation_id: parentCallId ?? null,
      attempt: this.#attempts.get(scope) ?? 1,
      parent: parentCallId ? { session_id: main, call_id: parentCallId } : null,
    };
    return { tool: toolOf(scope, call), origin };
  }

  #gate(
    event: HookEvent,
    more: () => object,
    { signal, ...asking }: { scope: Scope; signal: AbortSignal; summary: string; call?: ToolCall },
  ): Promise<Effect | undefined> {
    const { approvals } = this.#session;
    const { canConfirm } = approvals;
    const confirm: Confirm = (text) => approvals.confirm({ ...asking, text }, signal);
    const all = (): object => ({ ...more(), confirmation_available: canConfirm });
    return this.#fire(event, asking.scope, all, signal, canConfirm ? confirm : undefined);
  }

  /** `more` is called only if a hook wants the event. */
  async #fire(
    event: HookEvent,
    { kit, options: { node } }: Scope,
    more: () => object,
    signal?: AbortSignal,
    confirm?: Confirm,
  ): Promise<Effect | undefined> {
    const { runner } = this.rules;
    if (!runner.has(event)) return undefined;
    const session = {
      session_id: node?.sessionId ?? this.#session.scope.journal.log.id,
      session_kind: node ? "workflow" : "chat",
    };
    return runner.fire({ event, ...session, profile: kit.agent.name, cwd: kit.cwd, ...more() }, signal, confirm);
  }
}
