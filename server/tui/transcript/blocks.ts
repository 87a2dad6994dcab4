import type { AgentEvent } from "../../agent/protocol.ts";
import type { Problem } from "../../base/problem.ts";
import type { Delta } from "../../models/model.ts";
import type { Entry, EntryOf } from "../../sessions/entries.ts";
import type { CallLabel, ToolResult } from "../../tools/result.ts";

export interface ToolCard {
  kind: "tool";
  name: string;
  label: CallLabel;
  state: "pending" | "waiting" | "running" | ToolResult["status"];
  /** The latest output, while it runs. */
  live: string;
  result?: ToolResult;
  durationMs: number;
}

/** What a model wrote. */
export interface Writing {
  kind: Delta["kind"];
  text: string;
  streaming: boolean;
}

/** One thing in the conversation. A block never changes: a new one takes its place. */
export type Block =
  | { kind: "prompt"; text: string }
  | Writing
  | ToolCard
  | { kind: "notice"; level: "warning" | "error"; problem: Pick<Problem, "message" | "detail"> }
  | { kind: "end"; outcome: "done" | "interrupted"; durationMs: number };

const LIVE_OUTPUT_LENGTH = 16_000;

const doubts = {
  length: "The reply was cut off at the model's output limit.",
  unconfirmed: "The reply may be cut off: the model did not say that it had finished.",
};

/** The fold from the core's events to blocks. It does no layout. */
export class Conversation {
  blocks: Block[] = [];
  /** Where the cards without a result are. */
  readonly #open = new Map<string, number>();
  #asking: string | undefined;
  /** The reply in the making. Its blocks are always the last ones. */
  #draft: { start: number; reasoning: string; text: string } | undefined;

  apply(event: AgentEvent): void {
    switch (event.type) {
      case "opened":
        this.blocks = [];
        this.#open.clear();
        this.#draft = undefined;
        for (const entry of event.entries) this.#record(entry);
        return;
      case "entry":
        this.#record(event.entry);
        return;
      case "delta":
        this.#draft ??= { start: this.blocks.length, reasoning: "", text: "" };
        this.#draft[event.kind] += event.text;
        this.blocks.length = this.#draft.start;
        this.#write(this.#draft, true);
        return;
      case "tool_output":
        this.#update(event.callId, (card) => ({ live: (card.live + event.text).slice(-LIVE_OUTPUT_LENGTH) }));
        return;
      case "approval":
        this.#asking = event.request.callId;
        this.#update(this.#asking, () => ({ state: "waiting" }));
        return;
      case "approval_closed":
        this.#update(this.#asking, ({ state }) => ({ state: state === "waiting" ? "pending" : state }));
        return;
      case "activity":
        // A request that failed is made again from its start.
        if (event.activity.kind === "retry") this.#dropDraft();
        if (event.activity.kind === "idle") this.#settle();
        return;
      case "warning":
      case "returned":
        if (event.problem) this.#add({ kind: "notice", level: "warning", problem: event.problem });
        return;
    }
  }

  #record(entry: Entry): void {
    switch (entry.type) {
      case "prompt":
        this.#add({ kind: "prompt", text: entry.from ? `${entry.from}: ${entry.text}` : entry.text });
        return;
      case "reply":
        this.#reply(entry);
        return;
      case "tool_start":
        this.#update(entry.callId, () => ({ state: "running" }));
        return;
      case "tool_result": {
        const { result, durationMs } = entry;
        this.#update(entry.callId, () => ({ state: result.status, result, durationMs, live: "" }));
        this.#open.delete(entry.callId);
        return;
      }
      case "turn_end": {
        const { outcome, durationMs, problem = { message: "The turn failed." } } = entry;
        this.#settle();
        this.#add(
          outcome === "failed" ? { kind: "notice", level: "error", problem } : { kind: "end", outcome, durationMs },
        );
        return;
      }
    }
  }

  #reply({ reply, labels }: EntryOf<"reply">): void {
    this.#dropDraft();
    this.#write(reply, false);
    if (reply.stop === "length" || reply.stop === "unconfirmed") {
      this.#add({ kind: "notice", level: "warning", problem: { message: doubts[reply.stop] } });
    }
    reply.calls.forEach(({ id, name }, index) => {
      const label = labels[index] ?? { kind: "unknown", target: "" };
      this.#open.set(id, this.blocks.length);
      this.blocks.push({ kind: "tool", name, label, state: "pending", live: "", durationMs: 0 });
    });
  }

  #write({ reasoning, text }: Record<Delta["kind"], string>, streaming: boolean): void {
    const speaks = /\S/.test(text);
    if (/\S/.test(reasoning)) this.blocks.push({ kind: "reasoning", text: reasoning, streaming: streaming && !speaks });
    if (speaks) this.blocks.push({ kind: "text", text, streaming });
  }

  #add(block: Block): void {
    if (this.#draft) this.blocks.splice(this.#draft.start++, 0, block);
    else this.blocks.push(block);
  }

  #update(callId: string | undefined, change: (card: ToolCard) => Partial<ToolCard>): void {
    const index = this.#open.get(callId ?? "") ?? -1;
    const card = this.blocks[index];
    if (card?.kind === "tool") this.blocks[index] = { ...card, ...change(card) };
  }

  #dropDraft(): void {
    if (this.#draft) this.blocks.length = this.#draft.start;
    this.#draft = undefined;
  }

  /** Nothing runs any more, even if the log could not be told. */
  #settle(): void {
    const draft = this.#draft;
    this.#dropDraft();
    if (draft) this.#write(draft, false);
    for (const callId of this.#open.keys()) this.#update(callId, () => ({ state: "interrupted" }));
  }
}
