import { randomUUID } from "node:crypto";
import type { AcpProfile } from "../../config/acp-schema.ts";
import type { ToolCall } from "../../models/conversation.ts";
import { cutLine } from "../../tools/cap.ts";
import type { ToolResult } from "../../tools/result.ts";
import type { Scope } from "../scope.ts";
import type { Call, Update } from "./messages.ts";
import type { Program } from "./program.ts";

const MAX_TEXT_CHARS = 4_000_000;
const MAX_CALLS = 5000;
const MAX_TITLE_CHARS = 500;
const MAX_RESULT_CHARS = 4000;

/** One of the agent's tool calls, under an id of ours. */
export interface Noted extends Pick<ToolCall, "id" | "name"> {
  /** All that it has said of the call. Unset once the call has its result. */
  call: Call | undefined;
  startedMs: number;
}

/** Writes what an external agent says and does into the journal, as the entries of any other agent. */
export class Minutes {
  readonly #scope: Scope;
  readonly #program: Program;
  readonly #calls = new Map<string, Noted>();
  /** What it said before each call. */
  readonly #segments: string[] = [];
  #text = "";
  #messageId: string | undefined;
  #chars = 0;

  constructor(scope: Scope, program: Program) {
    [this.#scope, this.#program] = [scope, program];
  }

  /** What it has said since its last call. */
  get lastWords(): string {
    return this.#scope.options.secrets.mask(this.#text).trim().toWellFormed();
  }

  hear(update: Update): void {
    if (update.sessionUpdate !== "agent_message_chunk") return void this.note(update);
    const { content, messageId = this.#messageId } = update;
    const text = `${messageId === this.#messageId ? "" : "\n\n"}${content.text ?? ""}`;
    this.#chars += text.length;
    if (this.#chars > MAX_TEXT_CHARS) throw this.#flood(`said over ${MAX_TEXT_CHARS} characters`);
    [this.#text, this.#messageId] = [this.#text + text, messageId];
  }

  /** Gives the call with all that is known of it. */
  note(change: Call): { noted: Noted; call: Call } {
    const noted = this.#calls.get(change.toolCallId) ?? this.#begin(change);
    const given = Object.entries(change).filter(([, value]) => value !== undefined && value !== null);
    const call = { ...noted.call, ...Object.fromEntries(given) } as Call;
    if (noted.call) noted.call = call;
    if (call.status === "completed" || call.status === "failed") {
      const text = call.content?.flatMap(({ content }) => content?.text ?? []).join("\n") ?? "";
      this.settle(noted, { status: call.status === "failed" ? "failed" : "ok", text });
    }
    return { noted, call };
  }

  settle(noted: Noted, { status, text }: ToolResult): void {
    if (!noted.call) return;
    noted.call = undefined;
    const result = { status, text: this.#tidy(text, MAX_RESULT_CHARS) };
    this.#scope.journal.record({
      type: "tool_result",
      callId: noted.id,
      result,
      durationMs: Date.now() - noted.startedMs,
    });
  }

  /** Gives a result to each call that has none. */
  settleAll(status: ToolResult["status"]): void {
    for (const noted of this.#calls.values()) this.settle(noted, { status, text: "No result was reported." });
  }

  /** Its result goes in as its last reply. */
  conclude(mode: AcpProfile["result_mode"]): void {
    const all = [...this.#segments, this.lastWords].filter(Boolean);
    const text = mode === "transcript" ? all.join("\n\n") : (all.at(-1) ?? "");
    this.settleAll("ok");
    this.#scope.journal.record({ type: "reply", reply: { text, reasoning: "", calls: [], stop: "done" }, labels: [] });
  }

  #begin(call: Call): Noted {
    if (this.#calls.size === MAX_CALLS) throw this.#flood(`made over ${MAX_CALLS} tool calls`);
    const { journal } = this.#scope;
    const [id, name] = [randomUUID(), /^(?!other)\w{1,20}$/.exec(call.kind ?? "")?.[0] ?? "tool"];
    const noted = { id, name, call, startedMs: Date.now() };
    const text = this.lastWords;
    this.#calls.set(call.toolCallId, noted);
    this.#segments.push(text);
    this.#text = "";
    journal.record({
      type: "reply",
      reply: { text, reasoning: "", calls: [{ id, name, arguments: "{}" }], stop: "done" },
      labels: [{ kind: "unknown", target: this.#tidy(call.title ?? "", MAX_TITLE_CHARS) }],
    });
    journal.record({ type: "tool_start", callId: id });
    return noted;
  }

  #tidy(text: string, maxChars: number): string {
    return cutLine(this.#scope.options.secrets.mask(text), maxChars).toWellFormed();
  }

  #flood(what: string): Error {
    return this.#program.failure("external_flood", `was stopped, since it ${what}. Give it a smaller task.`);
  }
}
