import { IcodeError, toProblem } from "../base/problem.ts";
import type { Reply } from "../models/conversation.ts";
import type { Delta, Model } from "../models/model.ts";
import { type CallParts, runCalls } from "./calls.ts";
import type { PromptQueue } from "./queue.ts";
import type { Retries } from "./retry.ts";

export interface TurnParts extends CallParts {
  model(): Promise<Model>;
  system: string;
  queue: PromptQueue;
  retries: Retries;
  maxSteps: number;
}

// A model that cannot fit a call into its output limit in this many tries is not going to.
const MAX_CUT_OFFS = 3;

/** The loop: ask the model, run its calls, and repeat until it has no more calls and the user no more messages. */
export class Turn {
  readonly #parts: TurnParts;
  #step = new AbortController();
  #interrupted = false;
  #cutOffs = 0;

  constructor(parts: TurnParts) {
    this.#parts = parts;
  }

  interrupt(): void {
    this.#interrupted = true;
    this.cutStep();
  }

  /** Stops the present request or calls. The turn goes on with its next step. */
  cutStep(): void {
    this.#step.abort();
  }

  /** Never rejects: however the turn ends, that is in the log. */
  async run(): Promise<void> {
    const { journal, queue, maxSteps } = this.#parts;
    const startedAt = Date.now();
    try {
      let finished = false;
      for (let steps = 0; !this.#interrupted && !(finished && queue.isEmpty); steps++) {
        if (steps === maxSteps) throw tooManySteps(maxSteps);
        queue.drain((text) => journal.commit({ type: "prompt", text, midTurn: true }));
        finished = await this.#takeStep();
        journal.log.flush();
      }
      journal.endTurn({ outcome: finished ? "done" : "interrupted", durationMs: Date.now() - startedAt });
    } catch (error) {
      journal.endTurn({ outcome: "failed", problem: toProblem(error), durationMs: Date.now() - startedAt });
    }
  }

  /** Resolves with whether the model has finished. */
  async #takeStep(): Promise<boolean> {
    this.#step = new AbortController();
    const { signal } = this.#step;
    let reply: Reply;
    try {
      reply = await this.#parts.retries.run(() => this.#ask(signal), signal);
    } catch (error) {
      if (signal.aborted) return false;
      throw error;
    }
    if (!reply.calls.length) return true;
    this.#parts.emit({ type: "activity", activity: { kind: "tools" } });
    await runCalls(reply, this.#parts, signal);
    this.#cutOffs = reply.stop === "length" ? this.#cutOffs + 1 : 0;
    if (this.#cutOffs === MAX_CUT_OFFS) throw alwaysCutOff();
    return false;
  }

  /** One request. Whatever arrives is kept, even if the rest never does. */
  async #ask(signal: AbortSignal): Promise<Reply> {
    const { journal, toolbox, system, emit } = this.#parts;
    const { messages } = journal.history;
    if (messages.at(-1)?.role === "assistant") {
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
      const model = await this.#parts.model();
      signal.throwIfAborted();
      const request = { system, messages, tools: toolbox.specs, sessionId: journal.log.id };
      const reply = await model.ask(request, { signal, onDelta });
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

function tooManySteps(maxSteps: number): IcodeError {
  const message = `The task was not finished within --max-turns ${maxSteps}. Continue the session with -s, or raise the limit.`;
  return new IcodeError("max_turns", message);
}

function alwaysCutOff(): IcodeError {
  const cause = `The model's output limit cut off a tool call ${MAX_CUT_OFFS} times in a row.`;
  return new IcodeError("output_limit", `${cause} Ask for a smaller step, or raise max_output_tokens in its profile.`);
}
