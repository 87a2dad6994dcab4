import { existsSync } from "node:fs";
import type { AgentEvent } from "../agent/protocol.ts";
import { readBranch } from "../sessions/parse.ts";
import { SessionStore } from "../sessions/store.ts";
import type { WorkflowEvent } from "./protocol.ts";
import type { RunRecord } from "./records.ts";

/** Sends the front end the one conversation that it watches: what has been, and then what comes. */
export class Transcripts {
  readonly #emit: (event: WorkflowEvent) => void;
  /** The replies that are arriving, which are in no log yet. */
  readonly #drafts = new Map<string, { reasoning: string; text: string }>();
  #watched: string | undefined;

  constructor(emit: (event: WorkflowEvent) => void) {
    this.#emit = emit;
  }

  watch(record: RunRecord, transcript: string): void {
    const path = new SessionStore(record.transcripts).logPath(transcript);
    this.#watched = transcript;
    this.#emit({ type: "transcript", transcript, entries: existsSync(path) ? readBranch(path).entries : [] });
    for (const kind of ["reasoning", "text"] as const) {
      const text = this.#drafts.get(transcript)?.[kind];
      if (text) this.#emit({ type: "agent", transcript, event: { type: "delta", kind, text } });
    }
  }

  hear(transcript: string, event: AgentEvent): void {
    if (event.type === "delta") {
      const draft = this.#drafts.get(transcript) ?? { reasoning: "", text: "" };
      draft[event.kind] += event.text;
      this.#drafts.set(transcript, draft);
    } else if (event.type === "entry" || event.type === "activity") this.#drafts.delete(transcript);
    if (transcript === this.#watched && event.type !== "opened") this.#emit({ type: "agent", transcript, event });
  }
}
