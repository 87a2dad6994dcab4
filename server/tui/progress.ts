import type { Activity, AgentEvent, Prompt, SessionInfo } from "../agent/protocol.ts";

// For a reply that is still arriving, whose tokens nobody has counted yet.
const CHARS_PER_TOKEN = 4;
// A shorter stretch says more about the network than about the model.
const MIN_SPEED_SAMPLE_MS = 500;

/** What the session is doing: a fold over the core's events. */
export class Progress {
  session: SessionInfo | undefined;
  activity: Activity = { kind: "idle" };
  queue: Prompt[] = [];
  /** The rest describes the running turn, or else the latest one that ran here. */
  startedMs: number | undefined;
  endedMs: number | undefined;
  calls = 0;
  tokensPerSecond: number | undefined;
  #stream: { startedMs: number; chars: number } | undefined;
  /** The latest turn's figures, while what runs may yet prove to be only a command or a compaction. */
  #before: Pick<Progress, "startedMs" | "endedMs" | "calls" | "tokensPerSecond"> | undefined;

  get busy(): boolean {
    return this.activity.kind !== "idle";
  }

  /** Whether the running request has begun to answer. */
  get isStreaming(): boolean {
    return this.#stream !== undefined;
  }

  /** How the latest turn ended, if it can be picked up again. */
  get unfinished(): "interrupted" | "failed" | undefined {
    return this.activity.kind === "idle" && this.activity.last !== "done" ? this.activity.last : undefined;
  }

  apply(event: AgentEvent, nowMs: number): void {
    if (event.type === "opened") {
      this.#reset(undefined);
      [this.session, this.activity, this.queue] = [event.session, { kind: "idle" }, []];
    } else if (event.type === "session") this.session = event.session;
    else if (event.type === "queue") this.queue = event.messages;
    else if (event.type === "activity") {
      const wasBusy = this.busy;
      this.activity = event.activity;
      this.#stream = undefined;
      if (this.busy && !wasBusy) {
        const { startedMs, endedMs, calls, tokensPerSecond } = this;
        this.#reset(nowMs);
        this.#before = { startedMs, endedMs, calls, tokensPerSecond };
      } else if (wasBusy && !this.busy) Object.assign(this, { endedMs: nowMs }, this.#before);
    } else if (event.type === "entry" && event.entry.type === "turn_end") this.#before = undefined;
    else if (event.type === "delta") {
      this.#stream ??= { startedMs: nowMs, chars: 0 };
      this.#stream.chars += event.text.length;
      this.#measure(this.#stream.chars / CHARS_PER_TOKEN, nowMs);
    } else if (event.type === "entry" && event.entry.type === "reply") {
      const { calls, usage } = event.entry.reply;
      this.calls += calls.length;
      // Usage also counts the arguments of calls, which arrive unseen.
      if (usage && calls.length === 0) this.#measure(usage.output, nowMs);
      this.#stream = undefined;
    }
  }

  #reset(startedMs: number | undefined): void {
    [this.startedMs, this.endedMs, this.calls, this.tokensPerSecond] = [startedMs, undefined, 0, undefined];
  }

  #measure(tokens: number, nowMs: number): void {
    const elapsedMs = nowMs - (this.#stream?.startedMs ?? nowMs);
    if (elapsedMs >= MIN_SPEED_SAMPLE_MS) this.tokensPerSecond = Math.round((tokens * 1000) / elapsedMs);
  }
}
