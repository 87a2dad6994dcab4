import type { Message, ToolCall } from "../models/conversation.ts";
import type { Facts, Item } from "../sessions/entries/context.ts";
import type { Entry, EntryOf } from "../sessions/entries.ts";
import type { ToolResult } from "../tools/result.ts";
import { withPlan } from "./context/plans.ts";
import { addUsage, usageIn } from "./usage.ts";

const OF_A_TURN = new Set<Entry["type"]>(["prompt", "reminder", "reply", "tool_start", "tool_result"]);

export interface OpenCall {
  call: ToolCall;
  started: boolean;
  /** What it was started with, if the user or an addon changed that. */
  edited?: string;
  result?: ToolResult;
}

/** The result of a call that was stopped before it had one. */
export function interruptedResult({ started, edited }: Pick<OpenCall, "started" | "edited">): ToolResult {
  const text = started
    ? "Interrupted while running. It may have taken effect in part or in full: check before you repeat it."
    : "Interrupted before it ran. Nothing was done.";
  if (edited === undefined) return { status: "interrupted", text };
  return { status: "interrupted", text: `[Before it ran, this was changed to: ${edited}]\n${text}`, edited };
}

/** What the log amounts to: a fold over its entries, the same live and resumed. */
export class History {
  /** Between compactions these two only grow, so that each request extends the last. A compaction makes new arrays. */
  items: Item[] = [];
  messages: Message[] = [];
  facts: Facts = { turns: 0, compactions: 0, usage: { input: 0, output: 0, cached: 0 }, todos: [], plans: [] };
  /** How many of the items the latest compaction left. */
  inherited = 0;
  /** Whether the latest request failed for want of room, and none has been made since. */
  overflowed = false;
  /** The calls of the latest reply, until all have a result. */
  readonly #calls = new Map<string, OpenCall>();

  constructor(entries: readonly Entry[]) {
    for (const entry of entries) this.add(entry);
  }

  get turn(): Facts["turn"] {
    return this.facts.turn;
  }

  /** The calls that still have no result. */
  get unanswered(): OpenCall[] {
    return [...this.#calls.values()].filter(({ result }) => !result);
  }

  add(entry: Entry): void {
    const { facts } = this;
    if (entry.type === "turn_end") facts.turn = entry.outcome;
    else if (OF_A_TURN.has(entry.type)) facts.turn = "open";
    addUsage(facts.usage, usageIn(entry));
    switch (entry.type) {
      case "prompt":
        this.#closeCalls();
        if (!entry.midTurn) {
          this.#answer(entry.text);
          facts.turns++;
        }
        this.#say(entry, { role: "user", text: promptText(entry), images: entry.images });
        break;
      case "reminder":
        this.#say(entry, { role: "user", text: `<reminder>${entry.text}</reminder>` });
        break;
      case "command": {
        const who = entry.from ? `${entry.from}, a guest,` : "The user";
        const text = `<user_command>\n${who} ran this in the shell:\n${entry.command}\n</user_command>`;
        this.#say(entry, { role: "user", text });
        break;
      }
      case "command_result":
        this.#say(entry, { role: "user", text: `<command_output>\n${entry.result.text}\n</command_output>` });
        break;
      case "reply": {
        const { reply } = entry;
        this.overflowed = false;
        // Services reject an empty message, which is what an interrupt during thinking leaves.
        if (reply.text.trim() || reply.calls.length) this.#say(entry, { role: "assistant", reply });
        for (const call of reply.calls) this.#calls.set(call.id, { call, started: false });
        break;
      }
      case "tool_start":
      case "tool_result": {
        const open = this.#calls.get(entry.callId);
        if (!open) break;
        if (entry.type === "tool_start") [open.started, open.edited] = [true, entry.edited];
        else this.#settle(open, entry.result);
        break;
      }
      case "turn_end":
        this.overflowed ||= entry.problem?.code === "context_overflow";
        this.#closeCalls();
        break;
      case "compaction":
        this.#calls.clear();
        this.items = [...entry.items];
        this.messages = entry.items.map(({ message }) => message);
        this.facts = structuredClone(entry.facts);
        this.inherited = entry.items.length;
        this.overflowed = false;
        break;
    }
  }

  #say({ id, type }: Entry, message: Message): void {
    this.#closeCalls();
    this.#push(id, type === "prompt" || type === "reply" ? type : "reminder", message);
  }

  #push(id: number, kind: Item["kind"], message: Message): void {
    this.items.push({ id, turn: this.facts.turns, kind, message });
    this.messages.push(message);
  }

  /** The user has answered the last message, which may have been a plan. */
  #answer(answer: string): void {
    const last = this.messages.at(-1);
    if (last?.role === "assistant") this.facts.plans = withPlan(this.facts.plans, last.reply.text, answer);
  }

  #settle(open: OpenCall, result: ToolResult): void {
    open.result = result;
    if (result.view?.kind === "todos") this.facts.todos = result.view.todos;
    if (result.status === "ok" && open.call.name === "ask_user") this.#answer(result.text);
    if (!this.unanswered.length) this.#closeCalls();
  }

  /** Gives each call exactly one result, in the order of the calls, even if the log has lost a line. */
  #closeCalls(): void {
    const id = this.items.at(-1)?.id ?? 0;
    for (const { call, edited, result = interruptedResult({ started: true, edited }) } of this.#calls.values()) {
      const { text, status, images } = result;
      this.#push(id, "result", { role: "tool", callId: call.id, text, failed: status !== "ok", images });
    }
    this.#calls.clear();
  }
}

function promptText({ text, from, files = [] }: EntryOf<"prompt">): string {
  return [...(from ? [`[From ${from}, a guest]`] : []), text, ...files.map((path) => `[Attached: ${path}]`)].join("\n");
}
