import type { Message, ToolCall } from "../models/conversation.ts";
import type { Entry, EntryOf, Outcome } from "../sessions/entries.ts";
import type { ToolResult } from "../tools/result.ts";

const TITLE_LENGTH = 80;
const OF_A_TURN = new Set<Entry["type"]>(["prompt", "reminder", "reply", "tool_start", "tool_result"]);

export interface OpenCall {
  call: ToolCall;
  started: boolean;
  result?: ToolResult;
}

/** The result of a call that was stopped before it had one. */
export function interruptedResult(started: boolean): ToolResult {
  const text = started
    ? "Interrupted while running. It may have taken effect in part or in full: check before you repeat it."
    : "Interrupted before it ran. Nothing was done.";
  return { status: "interrupted", text };
}

/** What the log amounts to: a fold over its entries, the same live and resumed. */
export class History {
  /** Only ever grows, so that each request extends the last. */
  readonly messages: Message[] = [];
  title = "";
  /** How the latest turn ended, or `open` if it has not. */
  turn: Outcome | "open" | undefined;
  /** The calls of the latest reply, until all have a result. */
  #calls = new Map<string, OpenCall>();

  /** The calls that still have no result. */
  get unanswered(): OpenCall[] {
    return [...this.#calls.values()].filter(({ result }) => !result);
  }

  add(entry: Entry): void {
    if (entry.type === "turn_end") this.turn = entry.outcome;
    else if (OF_A_TURN.has(entry.type)) this.turn = "open";
    switch (entry.type) {
      case "prompt":
        this.title ||= titleOf(entry.text);
        this.#say({ role: "user", text: promptText(entry), images: entry.images });
        break;
      case "reminder":
        this.#say({ role: "user", text: `<reminder>${entry.text}</reminder>` });
        break;
      case "reply":
        // Services reject an empty message, which is what an interrupt during thinking leaves.
        if (entry.reply.text.trim() || entry.reply.calls.length) this.#say({ role: "assistant", reply: entry.reply });
        for (const call of entry.reply.calls) this.#calls.set(call.id, { call, started: false });
        break;
      case "tool_start":
      case "tool_result": {
        const open = this.#calls.get(entry.callId);
        if (!open) break;
        if (entry.type === "tool_start") open.started = true;
        else open.result = entry.result;
        if (!this.unanswered.length) this.#closeCalls();
        break;
      }
      case "turn_end":
        this.#closeCalls();
        break;
    }
  }

  #say(message: Message): void {
    this.#closeCalls();
    this.messages.push(message);
  }

  /** Gives each call exactly one result, in the order of the calls, even if the log has lost a line. */
  #closeCalls(): void {
    for (const { call, result = interruptedResult(true) } of this.#calls.values()) {
      this.messages.push({
        role: "tool",
        callId: call.id,
        text: result.text,
        failed: result.status !== "ok",
        images: result.images,
      });
    }
    this.#calls.clear();
  }
}

function promptText({ text, from, files = [] }: EntryOf<"prompt">): string {
  return [...(from ? [`[From ${from}, a guest]`] : []), text, ...files.map((path) => `[Attached: ${path}]`)].join("\n");
}

function titleOf(prompt: string): string {
  const start = prompt.trimStart().slice(0, TITLE_LENGTH * 2);
  return [...start.replace(/\s+/g, " ")].slice(0, TITLE_LENGTH).join("").trimEnd();
}
