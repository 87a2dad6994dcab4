import type { AgentEvent } from "../agent/protocol.ts";
import { printable, printableLine, shorten } from "../base/printable.ts";
import type { Entry } from "../sessions/entries.ts";
import type { Tally } from "./tally.ts";

const MAX_TARGET_LENGTH = 160;

/** Tells a run's story a line at a time. */
export class Progress {
  readonly #print: (line: string) => void;
  readonly #calls = new Map<string, string>();
  readonly #subAgents = new Set<string>();
  #introduced = false;

  constructor(print: (line: string) => void) {
    this.#print = print;
  }

  apply(event: AgentEvent): void {
    if ((event.type === "session" || event.type === "opened") && event.session.saved && !this.#introduced) {
      this.#introduced = true;
      const { agent, model, shortId, cwd } = event.session;
      this.#line(`• ${agent} · ${model?.name ?? "no model"} · session ${shortId} · ${cwd}`);
    } else if (event.type === "activity" && event.activity.kind === "retry") {
      const { attempt, maxAttempts, untilMs, problem } = event.activity;
      const wait = Math.round((untilMs - Date.now()) / 1000);
      this.#line(`↻ Retrying in ${wait}s (${attempt} of ${maxAttempts}). ${problem.message}`);
    } else if (event.type === "activity" && event.activity.kind === "compacting")
      this.#line("• Compacting the conversation");
    else if (event.type === "tool_output" && this.#subAgents.has(event.callId))
      this.#line(`  ↳ ${event.text.trim().replace(/^→ /, "")}`);
    else if (event.type === "entry") this.#entry(event.entry);
  }

  finish({ toolCalls, session }: Tally, durationMs: number): void {
    const calls = `${toolCalls} tool call${toolCalls === 1 ? "" : "s"}`;
    if (session?.saved) this.#line(`• ${duration(durationMs)} · ${calls} · session ${session.shortId}`);
  }

  #entry(entry: Entry): void {
    if (entry.type === "reply") {
      const { text, calls } = entry.reply;
      if (calls.length && text.trim()) this.#print(printable(text.trim()));
      for (const [i, { id, name }] of calls.entries()) {
        if (entry.labels[i]?.kind === "sub_agent") this.#subAgents.add(id);
        this.#calls.set(id, `${name} ${shorten(entry.labels[i]?.target ?? "", MAX_TARGET_LENGTH)}`.trim());
      }
    } else if (entry.type === "tool_start") {
      this.#line(`→ ${this.#calls.get(entry.callId)}`);
    } else if (entry.type === "tool_result") {
      const call = this.#calls.get(entry.callId);
      const { status, text, view } = entry.result;
      // Resuming closes the calls that an earlier process left open. They are not part of this run.
      if (!call) return;
      const why = view?.kind === "command" ? `exit code ${view.exitCode}` : shorten(text, MAX_TARGET_LENGTH);
      const line = `${call} (${duration(entry.durationMs)})`;
      if (view?.kind === "todos")
        this.#line(
          `• To-do: ${view.todos.filter((todo) => todo.status === "completed").length} of ${view.todos.length} done`,
        );
      else this.#line(status === "ok" ? `✓ ${line}` : `✗ ${line}: ${why}`);
    }
  }

  #line(text: string): void {
    this.#print(printableLine(text));
  }
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)}ms` : `${(ms / 1000).toFixed(1)}s`;
}
