import { OWN_CALL_ID } from "../../agent/own-command/protocol.ts";
import type { AgentEvent } from "../../agent/protocol.ts";
import type { Delta } from "../../models/model.ts";
import type { Entry, EntryOf } from "../../sessions/entries.ts";
import type { CallLabel, ToolResult } from "../../tools/result.ts";
import type { Told } from "../words/problems.ts";
import { transcript as words } from "../words/transcript.ts";

export interface ToolCard {
  kind: "tool";
  name: string;
  label: CallLabel;
  state: "pending" | "waiting" | "running" | ToolResult["status"];
  /** The latest output, while it runs. */
  live: string;
  result?: ToolResult;
  durationMs: number;
  /** Set if a person ran it. `from` names the guest who did. */
  own?: { from?: string };
}

/** What a model wrote. */
export interface Writing {
  kind: Delta["kind"];
  text: string;
  streaming: boolean;
}

/** One thing in the conversation. A block never changes: a new one takes its place. */
export type Block =
  | { kind: "prompt"; id: number; text: string }
  | Writing
  | ToolCard
  | { kind: "notice"; level: "warning" | "error"; problem: Told }
  | { kind: "end"; outcome: "done" | "interrupted"; durationMs: number };

/** A line about the conversation itself. */
export type Marker =
  | ({ kind: "compaction" } & Pick<
      EntryOf<"compaction">,
      "parent" | "span" | "summary" | "lastWords" | "tokensBefore" | "tokensAfter"
    >)
  | { kind: "rollback"; turns: number };

const LIVE_OUTPUT_LENGTH = 16_000;

/** The fold from the core's events to blocks. It does no layout. */
export class Conversation {
  blocks: (Block | Marker)[] = [];
  /** The id of the entry before the first block, if the log has one. */
  earlierTip: number | null = null;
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
        this.earlierTip = event.entries[0]?.parent ?? null;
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

  /** Puts entries before the first block. Returns how many blocks that made. */
  prepend(entries: readonly Entry[]): number {
    const page = new Conversation();
    for (const entry of entries) page.#record(entry);
    page.#settle();
    this.earlierTip = entries[0]?.parent ?? null;
    return this.#replaceStart(0, page.blocks);
  }

  /** Lets go of the blocks before a compaction, which the log can give again. Returns minus their number. */
  dropBefore(index: number): number {
    const block = this.blocks[index];
    if (block?.kind !== "compaction") return 0;
    this.earlierTip = block.parent;
    return this.#replaceStart(index, []);
  }

  #replaceStart(count: number, blocks: (Block | Marker)[]): number {
    const shift = blocks.length - count;
    this.blocks.splice(0, count, ...blocks);
    for (const [callId, index] of this.#open) this.#open.set(callId, index + shift);
    if (this.#draft) this.#draft.start += shift;
    return shift;
  }

  #record(entry: Entry): void {
    switch (entry.type) {
      case "compaction": {
        const { parent, span, summary, lastWords, tokensBefore, tokensAfter } = entry;
        this.#add({ kind: "compaction", parent, span, summary, lastWords, tokensBefore, tokensAfter });
        return;
      }
      case "rollback":
        this.#add({ kind: "rollback", turns: entry.discarded });
        return;
      case "prompt":
        this.#add({ kind: "prompt", id: entry.id, text: entry.from ? `${entry.from}: ${entry.text}` : entry.text });
        return;
      case "reply":
        this.#reply(entry);
        return;
      case "tool_start":
        this.#update(entry.callId, () => ({ state: "running" }));
        return;
      case "command":
        this.#settle();
        this.#addCard(OWN_CALL_ID, "", { kind: "shell", target: entry.command });
        this.#update(OWN_CALL_ID, () => ({ state: "running", own: { from: entry.from } }));
        return;
      case "command_result":
      case "tool_result": {
        const { result, durationMs } = entry;
        const callId = entry.type === "tool_result" ? entry.callId : OWN_CALL_ID;
        this.#update(callId, () => ({ state: result.status, result, durationMs, live: "" }));
        this.#open.delete(callId);
        return;
      }
      case "turn_end": {
        const { outcome, durationMs, problem = { message: words.failed } } = entry;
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
      this.#add({ kind: "notice", level: "warning", problem: { message: words.doubts[reply.stop] } });
    }
    for (const [index, { id, name }] of reply.calls.entries()) {
      this.#addCard(id, name, labels[index] ?? { kind: "unknown", target: "" });
    }
  }

  #addCard(callId: string, name: string, label: CallLabel): void {
    this.#open.set(callId, this.blocks.length);
    this.blocks.push({ kind: "tool", name, label, state: "pending", live: "", durationMs: 0 });
  }

  #write({ reasoning, text }: Record<Delta["kind"], string>, streaming: boolean): void {
    const speaks = /\S/.test(text);
    if (/\S/.test(reasoning)) this.blocks.push({ kind: "reasoning", text: reasoning, streaming: streaming && !speaks });
    if (speaks) this.blocks.push({ kind: "text", text, streaming });
  }

  #add(block: Block | Marker): void {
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
