import { randomBytes } from "node:crypto";
import type { Stored } from "./continuation.ts";
import { type Reply, replySchema, type ToolCall, type Usage } from "./conversation.ts";
import { ReplyFault } from "./failures/faults.ts";
import { isCutShort } from "./json.ts";
import type { Delta, ModelRequest } from "./model.ts";

/** A reply while it arrives. The rules for when one counts as finished are here, the same for every format. */
export class ReplyDraft {
  text = "";
  reasoning = "";
  calls: ToolCall[] = [];
  /** Set only by a service that says how the reply ended. `window`: the context window was full. */
  stop: "done" | "length" | "window" | "refused" | undefined;
  /** Whether this service always says so. If it does, a reply without `stop` was interrupted. */
  promisesStop = false;
  /** Whether the service has run a tool of its own that may change something, as an MCP server named in an option can. */
  hasActed = false;
  /** Why the model refused, in its own words. */
  refusal = "";
  usage: Usage | undefined;
  native: unknown[] | undefined;
  /** Set if the service says that it has kept the reply. */
  stored: Stored | undefined;
  readonly #onDelta: (delta: Delta) => void;
  readonly #untold: Delta[] = [];

  constructor(onDelta: (delta: Delta) => void) {
    this.#onDelta = onDelta;
  }

  add(kind: Delta["kind"], text: unknown): void {
    if (typeof text !== "string" || !text) return;
    this[kind] += text;
    const last = this.#untold.at(-1);
    if (last?.kind === kind) last.text += text;
    else this.#untold.push({ kind, text });
  }

  /** Passes on what has been added, as few deltas: those that arrived together would be shown together anyway. */
  tell(): void {
    for (const delta of this.#untold.splice(0)) this.#onDelta(delta);
  }

  count(input?: number | null, output?: number | null, cached?: number | null): void {
    this.usage = { input: Number(input) || 0, output: Number(output) || 0, cached: Number(cached) || 0 };
  }

  /** Throws a `ReplyFault` unless what arrived can be used. `fullLimit` is the profile's output limit. */
  finish(origin: string, request: ModelRequest, fullLimit: number): Reply {
    const { messages: history, side, maxOutputTokens: limit = fullLimit } = request;
    const { text, reasoning, calls, usage, native } = this;
    if (this.stop === "refused" || this.refusal) throw new ReplyFault("content_filter", this.refusal);
    const last = calls.at(-1);
    const isEmpty = !text.trim() && !last;
    const isCut = last !== undefined && isCutShort(last.arguments);
    if (!this.stop) {
      if (isEmpty && !reasoning) throw new ReplyFault("empty_reply");
      const hasHalfCall = isCut || last?.arguments === "";
      if (this.promisesStop || isEmpty || hasHalfCall) throw new ReplyFault("reply_interrupted");
    }
    if (isEmpty && (this.stop === "length" || this.stop === "window")) {
      // Thinking that uses up the whole of a full limit says nothing about the window.
      const endedEarly = !reasoning && !native && (usage?.output ?? 0) < Math.min(limit, fullLimit);
      if (this.stop === "window" || endedEarly || (limit < fullLimit && !side))
        throw new ReplyFault("context_overflow", "The reply ended before it began: there was no room for it.");
    }
    // After its tools have run, a model may rightly have nothing to add.
    if (this.stop === "done" && isEmpty && history.at(-1)?.role !== "tool") throw new ReplyFault("empty_reply");

    const stop = isCut || this.stop === "window" ? "length" : (this.stop ?? "unconfirmed");
    const usedIds = new Set<string>();
    for (const message of last ? history : []) if (message.role === "tool") usedIds.add(message.callId);
    for (const call of calls) {
      if (!call.id || usedIds.has(call.id)) call.id = `call_${randomBytes(12).toString("hex")}`;
      usedIds.add(call.id);
      // A call without parameters may come with no text at all.
      if (!call.arguments && !(stop === "length" && call === last)) call.arguments = "{}";
    }
    // The log must be able to read back whatever a service sent.
    return replySchema.parse({ text, reasoning, calls, stop, usage, native: native && { origin, blocks: native } });
  }
}
