import { setMaxListeners } from "node:events";
import pLimit from "p-limit";
import { KiB } from "../../../shared/limits.ts";
import { unlessAborted } from "../../base/abort.ts";
import type { Env } from "../../base/home.ts";
import { errorText, IcodeError, type Problem } from "../../base/problem.ts";
import type { Secrets } from "../../base/secrets.ts";
import { cutLine } from "../../tools/cap.ts";
import type { Refusal } from "../../tools/phrases.ts";
import type { ConcernText } from "../../tools/policy/phrases.ts";
import { type Answer, parseAnswer } from "./answer.ts";
import type { Hook, HooksFile } from "./file.ts";
import { matches, type Payload } from "./match.ts";
import { type Job, runHook } from "./process.ts";
import { type HookEvent, isGate } from "./schema.ts";

/** One run of a hook, for a person to look into. Secrets are masked. */
export interface HookRun {
  hook: string;
  event: HookEvent;
  /** A time since 1970. */
  atMs: number;
  durationMs: number;
  /** `ok`, a gate's action, or `failed`. */
  outcome: string;
  failure?: string;
  payload: string;
  result: string;
  output: string;
}

export interface RunnerParts {
  env: Env;
  secrets: Secrets;
  warn(problem: Problem): void;
  report(run: HookRun): void;
  /** Whether the project's content, as it is at this moment, is trusted. */
  isTrusted(): boolean;
}

/** What an event's blocking hooks came to. */
export interface Effect {
  refusal?: Refusal;
  /** The tool's, if they were changed. */
  args?: Record<string, unknown>;
  reminders: string[];
  notes: string[];
  replacement?: string;
}

/** Puts a hook's question to the user. */
export type Confirm = (question: ConcernText) => Promise<boolean>;

const DEFAULTS = { max_parallel_hooks: 4, shutdown_grace_seconds: 5 };
const MAX_PENDING = 1000;
const SHOWN_CHARS = 64 * KiB;
const REASON_CHARS = 4000;

/** Runs the hooks of some files, and owns their processes. */
export class HookRunner {
  readonly #parts: RunnerParts;
  readonly #end = new AbortController();
  /** Each has its own, so that slow hooks in the background never hold up a gate. */
  readonly #limits = { blocking: pLimit(1), background: pLimit(1) };
  /** With whether the end of a turn waits for it. */
  readonly #pending = new Map<Promise<unknown>, boolean>();
  #hooks: Hook[] = [];
  #graceSeconds = 0;

  constructor(parts: RunnerParts) {
    this.#parts = parts;
    setMaxListeners(0, this.#end.signal);
  }

  use(files: HooksFile[]): void {
    const settings: typeof DEFAULTS = Object.assign({}, DEFAULTS, ...files.map((file) => file.settings).reverse());
    for (const limit of Object.values(this.#limits)) limit.concurrency = settings.max_parallel_hooks;
    this.#graceSeconds = settings.shutdown_grace_seconds;
    this.#hooks = files.flatMap(({ hooks }) => hooks.filter(({ enabled }) => enabled));
  }

  has(event: HookEvent): boolean {
    return this.#hooks.some((hook) => hook.event === event);
  }

  /** Never rejects. An abort ends a gate's hooks, and refuses. Any others run on, and are only no longer waited for. */
  async fire(payload: Payload, signal: AbortSignal = this.#end.signal, confirm?: Confirm): Promise<Effect> {
    const effect: Effect = { reminders: [], notes: [] };
    const hooks = this.#hooks.filter(({ event }) => event === payload.event);
    const gates = isGate(payload.event);
    const present = (): Payload =>
      effect.args && payload.tool ? { ...payload, tool: { ...payload.tool, args: effect.args } } : payload;
    const all = async (): Promise<void> => {
      for (const hook of hooks.filter(({ mode }) => mode === "blocking")) {
        const given = present();
        const answer = await this.#ask(hook, given, gates ? signal : this.#end.signal);
        if (answer) await this.#apply(hook, answer, { effect, payload: given, confirm });
        if (effect.refusal) break;
      }
      for (const hook of hooks.filter(({ mode }) => mode !== "blocking")) this.#start(hook, present());
    };
    const done = this.#track(all(), false);
    await (gates ? done : unlessAborted(done, signal)).catch(() => {
      if (gates) effect.refusal = "Interrupted before the hooks had finished.";
    });
    return effect;
  }

  /** Waits for the `async` hooks. */
  async settle(signal: AbortSignal = this.#end.signal): Promise<void> {
    const awaited = [...this.#pending].flatMap(([work, isAwaited]) => (isAwaited ? [work] : []));
    await unlessAborted(Promise.all(awaited), signal).catch(() => {});
  }

  async close(): Promise<void> {
    await this.settle();
    const late = new IcodeError("hook_failed", `was stopped ${this.#graceSeconds} s after the session had ended`);
    const timer = setTimeout(() => this.#end.abort(late), this.#graceSeconds * 1000);
    while (this.#pending.size) await Promise.all(this.#pending.keys());
    clearTimeout(timer);
    this.#end.abort(late);
  }

  #track<Value>(work: Promise<Value>, isAwaited: boolean): Promise<Value> {
    const over: Promise<unknown> = work.catch(() => {}).then(() => this.#pending.delete(over));
    this.#pending.set(over, isAwaited);
    return work;
  }

  #start(hook: Hook, payload: Payload): void {
    if (this.#pending.size >= MAX_PENDING) this.#fail(hook, `was skipped, as ${MAX_PENDING} runs are waiting`);
    else void this.#track(this.#ask(hook, payload, this.#end.signal), hook.mode === "async");
  }

  /** Undefined if it has nothing to say. Rejects only if a gate's signal aborts. */
  async #ask(hook: Hook, payload: Payload, signal: AbortSignal): Promise<Answer | undefined> {
    const { env, secrets, report, isTrusted } = this.#parts;
    try {
      if (!matches(hook, payload)) return undefined;
    } catch (error) {
      return this.#fail(hook, errorText(error));
    }
    const whole = { schema: 1, timestamp: new Date().toISOString(), ...payload };
    const json = JSON.stringify(whole, (_, value) => (typeof value === "string" ? secrets.mask(value) : value), 2);
    const job: Job = { hook, payload, json, env, secrets, output: "" };
    return this.#limits[hook.mode === "blocking" ? "blocking" : "background"](async () => {
      const atMs = Date.now();
      let result = "";
      const tell = (outcome: string, failure?: string): void =>
        report({
          ...{ hook: hook.id, event: hook.event, atMs, durationMs: Date.now() - atMs, outcome, failure },
          ...{ payload: cutLine(json, SHOWN_CHARS), result: cutLine(result, SHOWN_CHARS), output: job.output },
        });
      try {
        if (hook.source.origin === "project" && !isTrusted())
          throw new IcodeError("hook_failed", "was not run: the project has changed. Trust it again, or use /reload");
        const written = await runHook(job, signal);
        result = secrets.mask(written);
        const answer = parseAnswer(written, hook.event);
        tell(answer.action ?? "ok");
        return answer;
      } catch (error) {
        if (signal !== this.#end.signal) signal.throwIfAborted();
        tell("failed", errorText(error));
        return this.#fail(hook, errorText(error), job.output);
      }
    });
  }

  #fail({ id, onError, source }: Hook, why: string, output = ""): Answer | undefined {
    const detail = output.trim().split("\n").slice(-3).join("\n").slice(-500).toWellFormed() || undefined;
    const message = `The hook "${id}" ${why.replace(/\.$/, "")}. It is in ${source.path}.`;
    if (onError !== "ignore") this.#parts.warn({ code: "hook_failed", message, detail });
    return onError === "block" ? { action: "block", reason: `It ${why.replace(/\.$/, "")}.` } : undefined;
  }

  async #apply(
    { id }: Hook,
    answer: Answer,
    { effect, payload, confirm }: { effect: Effect; payload: Payload; confirm?: Confirm },
  ): Promise<void> {
    const { secrets, warn } = this.#parts;
    const reason = cutLine(secrets.mask(answer.reason?.trim() ?? ""), REASON_CHARS);
    const ending = reason ? (`: ${reason}` as const) : ".";
    const about = <What extends string>(what: What): `${What} the hook "${string}"${typeof ending}` =>
      `${what} the hook "${id}"${ending}`;
    if (answer.system_reminder?.trim()) effect.reminders.push(secrets.mask(answer.system_reminder));
    if (answer.extra_context?.trim()) effect.notes.push(answer.extra_context);
    effect.replacement = answer.result_override ?? effect.replacement;
    if (answer.action === "block") effect.refusal = about("Blocked by");
    else if (answer.action === "warn") warn({ code: "hook_warning", message: about("From") });
    else if (answer.action === "modify" && answer.args_override)
      effect.args = { ...payload.tool?.args, ...answer.args_override };
    else if (answer.action === "ask" && !(await confirm?.(about("A question from"))))
      effect.refusal = about(confirm ? "The user said no to" : "Nobody is here to answer");
  }
}
