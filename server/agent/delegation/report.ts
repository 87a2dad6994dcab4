import { printableLine } from "../../base/printable.ts";
import type { Problem } from "../../base/problem.ts";
import type { Usage } from "../../models/conversation.ts";
import type { Entry } from "../../sessions/entries.ts";
import type { AgentEvent } from "../protocol.ts";
import { addUsage, usageIn } from "../usage.ts";

const LINE_CHARS = 200;
const KEPT_CHARS = 8000;

/** What a sub-agent has done and said: a fold over its events. Each step goes to its card as a line. */
export class Report {
  steps = "";
  calls = 0;
  readonly usage: Usage = { input: 0, output: 0, cached: 0 };
  /** Why its latest turn failed. */
  problem: Problem | undefined;
  readonly #show: (text: string) => void;
  readonly #names = new Map<string, string>();
  #interim: string[] = [];
  /** The text since the last call. A retry can split it over several replies. */
  #last = "";

  constructor(show: (text: string) => void) {
    this.#show = show;
  }

  /** Its last words or, if it had none, all that it said on the way. */
  get answer(): string {
    return this.#last.trim() || this.#interim.join("\n\n");
  }

  apply(event: AgentEvent): void {
    if (event.type === "entry") this.#record(event.entry);
    else if (event.type !== "activity") return;
    else if (event.activity.kind === "retry") this.#step(`↻ ${event.activity.problem.message}`);
    else if (event.activity.kind === "compacting") this.#step("Compacting its conversation");
  }

  #record(entry: Entry): void {
    addUsage(this.usage, usageIn(entry));
    if (entry.type === "reply") {
      const { text, calls } = entry.reply;
      this.#last += text;
      if (!calls.length) return;
      if (this.#last.trim()) this.#interim.push(this.#last.trim());
      this.#step(this.#last);
      this.#last = "";
      this.calls += calls.length;
      for (const [i, { id, name }] of calls.entries())
        this.#names.set(id, `${name} ${entry.labels[i]?.target ?? ""}`.trim());
    } else if (entry.type === "tool_start") this.#step(`→ ${this.#names.get(entry.callId)}`);
    else if (entry.type === "tool_result") {
      if (entry.result.status !== "ok") this.#step(`✗ ${this.#names.get(entry.callId)}: ${entry.result.status}`);
      this.#names.delete(entry.callId);
    } else if (entry.type === "turn_end") this.problem = entry.problem;
  }

  #step(text: string): void {
    const line = printableLine(text.trim().slice(0, LINE_CHARS).toWellFormed());
    if (!line) return;
    const all = `${this.steps}${line}\n`;
    this.steps = all.length > KEPT_CHARS ? all.slice(all.indexOf("\n", all.length - KEPT_CHARS) + 1) : all;
    this.#show(`${line}\n`);
  }
}
