import type { AgentEvent } from "../agent/protocol.ts";
import { printable } from "../base/printable.ts";
import type { Problem } from "../base/problem.ts";
import { printProblem } from "../base/report.ts";
import { Progress } from "./progress.ts";
import { Tally } from "./tally.ts";

export interface OutputFlags {
  json?: boolean;
  events?: boolean;
  quiet?: boolean;
}

const incomplete: Record<string, Problem> = {
  length: {
    code: "reply_cut_off",
    message: "The answer stopped at the model's output limit. Raise max_output_tokens in its profile.",
  },
  unconfirmed: {
    code: "reply_unconfirmed",
    message: "The service never said that the answer was complete. Check that it is.",
  },
};

/** Everything that a run prints. Standard output gets the answer alone, or the events. */
export class RunOutput {
  readonly #flags: OutputFlags;
  readonly #tally = new Tally();
  readonly #progress: Progress | undefined;

  constructor(flags: OutputFlags) {
    this.#flags = flags;
    if (!flags.json && !flags.quiet && !flags.events) {
      this.#progress = new Progress((line) => process.stderr.write(`${line}\n`));
    }
  }

  apply(event: AgentEvent): void {
    this.#tally.apply(event);
    this.#progress?.apply(event);
    if (this.#flags.events) printJson(process.stdout, event);
    const problem = this.#warningIn(event);
    if (!problem) return;
    if (this.#flags.json) printJson(process.stderr, { warning: problem.message, code: problem.code });
    else printProblem("warning", problem);
  }

  succeed(): void {
    const { answer, session, usage } = this.#tally;
    const durationMs = process.uptime() * 1000;
    if (this.#flags.json) {
      const duration = Math.round(durationMs) / 1000;
      printJson(process.stdout, { session_id: session?.id, result: answer, duration, usage });
    } else if (!this.#flags.events) {
      const text = process.stdout.isTTY ? printable(answer) : answer;
      process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
    }
    this.#progress?.finish(this.#tally, durationMs);
  }

  fail(problem: Problem): void {
    const { session } = this.#tally;
    if (this.#flags.json) {
      const { message: error, code, detail } = problem;
      printJson(process.stderr, { error, code, detail, session_id: session?.saved ? session.id : undefined });
    } else printProblem("error", problem);
    this.#progress?.finish(this.#tally, process.uptime() * 1000);
  }

  #warningIn(event: AgentEvent): Problem | undefined {
    if (event.type === "warning") return event.problem;
    if (event.type === "untrusted")
      return {
        code: "untrusted_project",
        message: `What ${event.path} has in .icode and .agents/skills is ignored until you trust it. Run \`icode trust\` there.`,
      };
    if (event.type !== "entry") return undefined;
    const { entry } = event;
    if (entry.type === "reply" && !entry.reply.calls.length) return incomplete[entry.reply.stop];
    // A script that shows no progress must still learn that part of the task was not done.
    const isRefusal = entry.type === "tool_result" && entry.result.status === "declined";
    return isRefusal && !this.#progress ? { code: "call_refused", message: entry.result.text } : undefined;
  }
}

export function printJson(stream: NodeJS.WriteStream, value: unknown): void {
  // JSON leaves DEL and the C1 controls as they are, and a terminal would act on them.
  const json = JSON.stringify(value).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  stream.write(`${json}\n`);
}
