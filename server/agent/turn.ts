import { setMaxListeners } from "node:events";
import { IcodeError, toProblem } from "../base/problem.ts";
import type { Reply } from "../models/conversation.ts";
import type { Delta } from "../models/model.ts";
import { type CallParts, runCalls } from "./calls.ts";
import { commitPrompt, type PromptQueue } from "./queue.ts";

export interface TurnParts extends CallParts {
  /** A sub-agent has none. */
  queue?: PromptQueue;
  /** What the model should be told before its next request. */
  notices?(atStart: boolean, signal: AbortSignal): Promise<string[]>;
  /** False if it carries on after a stop. */
  isNew?: boolean;
  /** 0: no limit. */
  maxSteps: number;
}

// A model that cannot fit a call into its output limit in this many tries is not going to.
const MAX_CUT_OFFS = 3;
const CUT_OFF = "Not run: the output limit cut this call off. Send it again in smaller parts.";

/** The loop: ask the model, run its calls, and repeat until it has no more calls and the user no more messages. */
export class Turn {
  readonly #parts: TurnParts;
  readonly #whole = new AbortController();
  #step = new AbortController();
  #cutOffs = 0;

  constructor(parts: TurnParts) {
    this.#parts = parts;
  }

  interrupt(): void {
    this.#whole.abort();
    this.cutStep();
  }

  /** Stops the present request or calls. The turn goes on with its next step. */
  cutStep(): void {
    this.#step.abort();
  }

  /** Never rejects: however the turn ends, that is in the log. */
  async run(): Promise<void> {
    const { scope, addons } = this.#parts;
    const startedAt = Date.now();
    const end = await this.#loop().then(
      (finished) => ({ outcome: finished ? "done" : "interrupted" }) as const,
      (error) => ({ outcome: "failed", problem: toProblem(error) }) as const,
    );
    await addons.tell({ type: "turn_end", scope, ...end }, this.#whole.signal);
    scope.journal.endTurn({ ...end, durationMs: Date.now() - startedAt });
  }

  /** Resolves with whether the model has finished. */
  async #loop(): Promise<boolean> {
    const { scope, queue, addons, maxSteps } = this.#parts;
    const { journal } = scope;
    const whole = this.#whole.signal;
    // A process may die between the last reply and the end of its turn.
    const last = journal.history.messages.at(-1);
    let finished = last?.role === "assistant" && last.reply.stop !== "aborted" && !last.reply.calls.length;
    scope.emit({ type: "activity", activity: { kind: "model" } });
    try {
      await addons.tell({ type: "turn_start", scope, isNew: this.#parts.isNew ?? true }, whole);
      for (let steps = 0; ; steps++) {
        await queue?.screen(addons, true, whole);
        if (whole.aborted || (finished && (queue?.isEmpty ?? true))) return finished;
        if (maxSteps && steps === maxSteps) throw tooManySteps(this.#parts);
        this.#step = new AbortController();
        const { signal } = this.#step;
        // Each of the calls that run side by side listens.
        setMaxListeners(0, signal);
        finished = await this.#takeStep(steps === 0, signal).catch((error) =>
          signal.aborted ? false : Promise.reject(error),
        );
        journal.log.flush();
      }
    } catch (error) {
      if (whole.aborted) return finished;
      throw error;
    }
  }

  /** Resolves with whether the model has finished. */
  async #takeStep(isFirst: boolean, signal: AbortSignal): Promise<boolean> {
    const { scope, queue, notices, addons } = this.#parts;
    const { journal, retries, context } = scope;
    const news = [
      ...(await addons.prepare({ scope, atStart: isFirst, signal })),
      ...((await notices?.(isFirst, signal)) ?? []),
    ];
    // Calls that a dead process never got to start.
    await runCalls(
      journal.history.unanswered.map(({ call }) => call),
      this.#parts,
      signal,
    );
    for (const text of news) journal.commit({ type: "reminder", text });
    signal.throwIfAborted();
    queue?.take((queued) => commitPrompt(journal, queued, true));

    const { calls, stop } = await retries.run(() => context.within(signal, () => this.#ask(signal)), signal);
    const cut = stop === "length" ? calls.at(-1) : undefined;
    if (cut)
      journal.record({
        type: "tool_result",
        callId: cut.id,
        result: { status: "failed", text: CUT_OFF },
        durationMs: 0,
      });
    await runCalls(cut ? calls.slice(0, -1) : calls, this.#parts, signal);
    this.#cutOffs = cut ? this.#cutOffs + 1 : 0;
    if (this.#cutOffs === MAX_CUT_OFFS) throw alwaysCutOff();
    return !calls.length;
  }

  /** One request. Whatever arrives is kept, even if the rest never does. */
  async #ask(signal: AbortSignal): Promise<Reply> {
    const { scope } = this.#parts;
    const { journal, toolbox, context, emit, imageFolder } = scope;
    signal.throwIfAborted();
    if (journal.history.messages.at(-1)?.role === "assistant") {
      journal.commit({ type: "reminder", text: "Your reply was cut short. Carry on from exactly where it stopped." });
    }
    journal.log.flush();
    emit({ type: "activity", activity: { kind: "model" } });
    const arrived = { text: "", reasoning: "" };
    const onDelta = (delta: Delta): void => {
      arrived[delta.kind] += delta.text;
      emit({ type: "delta", ...delta });
    };
    try {
      const model = await scope.model();
      signal.throwIfAborted();
      const request = {
        ...context.fitted(),
        system: scope.kit.system,
        tools: toolbox.specs,
        sessionId: journal.log.id,
        imageFolder,
      };
      const reply = await model.ask(request, {
        signal,
        onDelta,
        onWarning: (problem) => emit({ type: "warning", problem }),
      });
      journal.record({ type: "reply", reply, labels: reply.calls.map((call) => toolbox.label(call)) });
      return reply;
    } catch (error) {
      if (arrived.text || arrived.reasoning) {
        journal.record({ type: "reply", reply: { ...arrived, calls: [], stop: "aborted" }, labels: [] });
      }
      throw error;
    }
  }
}

function tooManySteps({ maxSteps, scope }: TurnParts): IcodeError {
  const setting = scope.parentCallId ? "agent.worker_max_turns" : "agent.max_turns";
  const limit =
    scope.options.maxSteps && !scope.parentCallId ? `--max-turns ${maxSteps}` : `${setting}, which is ${maxSteps}`;
  const resume = scope.options.frontEnd === "cli" ? "Continue the session with -s" : "Retry to carry on";
  return new IcodeError("max_turns", `The task was not finished within ${limit}. ${resume}, or raise the limit.`);
}

function alwaysCutOff(): IcodeError {
  const cause = `The model's output limit cut off a tool call ${MAX_CUT_OFFS} times in a row.`;
  return new IcodeError("output_limit", `${cause} Ask for a smaller step, or raise max_output_tokens in its profile.`);
}
