import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ToolCall as Card, ContentBlock, SessionUpdate } from "@agentclientprotocol/sdk";
import type { AgentEvent } from "../agent/protocol.ts";
import type { Image } from "../models/conversation.ts";
import type { Entry, EntryOf } from "../sessions/entries.ts";
import { cardOf, endOf, verbatim } from "./cards.ts";

// Each update takes the place of the last, so a longer tail would be sent again and again.
const LIVE_CHARS = 4000;
const CHUNKS = { text: "agent_message_chunk", reasoning: "agent_thought_chunk" } as const;

/** Tells the conversation to the editor: a fold over events, live or replayed. */
export class Narrator {
  readonly #send: (update: SessionUpdate) => void;
  readonly #cwd: string;
  /** The calls that have no result yet. */
  readonly #open = new Map<string, { card: Card; output: string }>();
  /** The session's, where its images lie. */
  folder = "";
  /** Whether the latest reply stopped at the model's output limit. */
  wasCutOff = false;
  /** How much of the reply that is under way has been sent. */
  #sent = { text: 0, reasoning: 0 };

  constructor(send: (update: SessionUpdate) => void, cwd: string) {
    [this.#send, this.#cwd] = [send, cwd];
  }

  cardOf(callId: string | undefined): Card | undefined {
    return this.#open.get(callId ?? "")?.card;
  }

  say(text: string, kind: keyof typeof CHUNKS = "text"): void {
    if (text) this.#send({ sessionUpdate: CHUNKS[kind], content: { type: "text", text } });
  }

  apply(event: AgentEvent): void {
    if (event.type === "delta") {
      this.#sent[event.kind] += event.text.length;
      this.say(event.text, event.kind);
    } else if (event.type === "entry") this.#tell(event.entry);
    else if (event.type === "context_use") {
      this.#send({ sessionUpdate: "usage_update", used: event.usedTokens, size: event.windowTokens });
    } else if (event.type === "tool_output") {
      const call = this.#open.get(event.callId);
      if (!call) return;
      call.output = (call.output + event.text).slice(-LIVE_CHARS).toWellFormed();
      this.#send({ sessionUpdate: "tool_call_update", toolCallId: event.callId, content: [verbatim(call.output)] });
    }
  }

  /** Unlike a live entry, this may be the user's own message. */
  replay(entry: Entry): void {
    this.#tell(entry);
    if (entry.type !== "prompt") return;
    const blocks: ContentBlock[] = [{ type: "text", text: entry.text }, ...this.#pictures(entry.images)];
    for (const content of blocks) this.#send({ sessionUpdate: "user_message_chunk", content });
  }

  #tell(entry: Entry): void {
    if (entry.type === "reply") this.#reply(entry);
    else if (entry.type === "tool_result") this.#result(entry);
    else if (entry.type === "tool_start" && this.#open.has(entry.callId)) {
      this.#send({ sessionUpdate: "tool_call_update", toolCallId: entry.callId, status: "in_progress" });
    }
  }

  #reply({ reply, labels }: EntryOf<"reply">): void {
    for (const kind of ["reasoning", "text"] as const) this.say(reply[kind].slice(this.#sent[kind]), kind);
    this.#sent = { text: 0, reasoning: 0 };
    this.wasCutOff = reply.stop === "length";
    for (const [index, call] of reply.calls.entries()) {
      const card = cardOf(call, labels[index], this.#cwd);
      this.#open.set(call.id, { card, output: "" });
      this.#send({ sessionUpdate: "tool_call", ...card });
    }
  }

  #result({ callId: toolCallId, result }: EntryOf<"tool_result">): void {
    if (!this.#open.delete(toolCallId)) return;
    const end = endOf(result, this.#cwd);
    end.content?.push(...this.#pictures(result.images).map((content) => ({ type: "content", content }) as const));
    this.#send({ sessionUpdate: "tool_call_update", toolCallId, ...end });
    if (result.view?.kind !== "todos") return;
    const entries = result.view.todos.map(({ content, status }) => ({ content, status, priority: "medium" }) as const);
    this.#send({ sessionUpdate: "plan", entries });
  }

  #pictures(images: Image[] = []): ContentBlock[] {
    return images.map(({ name, mediaType: mimeType }) => {
      try {
        return { type: "image", mimeType, data: readFileSync(join(this.folder, "attachments", name), "base64") };
      } catch {
        return { type: "text", text: "\n[An image is missing from the session's folder.]" };
      }
    });
  }
}
