import type { AgentEvent, SessionInfo } from "../agent/protocol.ts";
import { addUsage, usageIn } from "../agent/usage.ts";
import type { Usage } from "../models/conversation.ts";

/** What a run has come to so far: a fold over its events. */
export class Tally {
  session: SessionInfo | undefined;
  /** The text since the last tool call. A retry can split it over several replies. */
  answer = "";
  toolCalls = 0;
  readonly usage: Usage = { input: 0, output: 0, cached: 0 };

  apply(event: AgentEvent): void {
    if (event.type === "opened" || event.type === "session") this.session = event.session;
    if (event.type !== "entry") return;
    addUsage(this.usage, usageIn(event.entry));
    if (event.entry.type !== "reply") return;
    const { text, calls } = event.entry.reply;
    this.answer = calls.length ? "" : this.answer + text;
    this.toolCalls += calls.length;
  }
}
