import type { ContentBlock, SessionConfigOption, SessionUpdate, StopReason } from "@agentclientprotocol/sdk";
import type { AgentEvent, Command, CoreOptions } from "../agent/protocol.ts";
import { unlessAborted } from "../base/abort.ts";
import { IcodeError, type Problem, toError } from "../base/problem.ts";
import { printProblem } from "../base/report.ts";
import type { Entry } from "../sessions/entries.ts";
import { Asker } from "./asker.ts";
import { commandFor } from "./choices.ts";
import { withPrompt } from "./content.ts";
import type { Editor } from "./editor.ts";
import { Line } from "./line.ts";
import { Narrator } from "./narrator.ts";
import { noticeOf, warningIn } from "./notices.ts";
import { ownCommandIn } from "./slash.ts";
import { Status } from "./status.ts";

/** A prompt or a replay, of which a session runs one at a time. `ended` never rejects. */
interface Job {
  cancelled: AbortController;
  ended: Promise<unknown>;
}

/** One open session, as an editor sees it. */
export class EditorSession {
  readonly id: string;
  readonly cwd: string;
  readonly #editor: Editor;
  readonly #line: Line;
  readonly #status: Status;
  readonly #narrator: Narrator;
  readonly #asker: Asker;
  /** Warnings, until the editor knows of the session. */
  #held: SessionUpdate[] | undefined = [];
  #job: Job | undefined;
  /** The id of the last entry that it had when it opened. */
  readonly #tip: number | undefined;
  #compactions = 0;

  static async open(editor: Editor, options: CoreOptions): Promise<EditorSession> {
    const line = new Line();
    const early: AgentEvent[] = [];
    let session: EditorSession | undefined;
    await line.open(options, (event) => (session ? session.#hear(event) : void early.push(event)));
    const opened = early.find((event) => event.type === "opened");
    if (!opened) throw new Error("The core did not open a session.");
    session = new EditorSession(editor, line, opened, early.findLast((event) => event.type === "entry")?.entry);
    for (const event of early.splice(0)) session.#hear(event);
    const [described] = (await line.exchange(undefined)).filter((event) => event.type === "answer");
    session.#narrator.folder = Object(described?.value).folder;
    return session;
  }

  private constructor(editor: Editor, line: Line, opened: AgentEvent & { type: "opened" }, closing?: Entry) {
    const { session: info, entries } = opened;
    const update = (update: SessionUpdate): void => this.#update(update);
    [this.id, this.cwd, this.#editor, this.#line] = [info.id, info.cwd, editor, line];
    this.#tip = (closing ?? entries.at(-1))?.id;
    this.#status = new Status(info);
    this.#narrator = new Narrator(update, info.cwd);
    const send = (command: Command): void => line.send(command);
    this.#asker = new Asker({ sessionId: info.id, editor, narrator: this.#narrator, update, send });
  }

  /** For the response that tells the editor of the session. What else there is to say follows that. */
  introduce(): Status["choices"] {
    setImmediate(() => {
      for (const update of [...this.#status.news(), ...(this.#held ?? [])]) this.#update(update);
      this.#held = undefined;
    });
    return this.#status.choices;
  }

  /** The whole conversation, also what has been compacted. */
  replay(): Promise<void> {
    return this.#run(async (cancelled) => {
      const pages: (readonly Entry[])[] = [];
      for (let tip = this.#tip; tip && !cancelled.aborted; tip = pages[0]?.[0]?.parent ?? undefined) {
        pages.unshift(outcome(await this.#line.exchange({ type: "load_earlier", tip }), "earlier").entries);
      }
      for (const entry of pages.flat()) {
        if (cancelled.aborted) return;
        this.#narrator.replay(entry);
        await unlessAborted(this.#editor.taken(), cancelled).catch(() => {});
      }
    });
  }

  async prompt(blocks: ContentBlock[], withdrawn: AbortSignal): Promise<StopReason> {
    // An editor may send the next message straight after it cancels the last.
    if (this.#job?.cancelled.signal.aborted) await this.#job.ended;
    return this.#run((cancelled) => {
      withdrawn.addEventListener("abort", () => void (cancelled === this.#job?.cancelled.signal && this.cancel()));
      return withPrompt(blocks, async (prompt) => {
        if (cancelled.aborted) return "cancelled";
        const { name, rest = "" } = (!prompt.files && ownCommandIn(prompt.text)) || {};
        if (name === "reload") await this.reload().then(() => this.#narrator.say("Reloaded."));
        else if (name === "compact") await this.#compact(rest, cancelled);
        else return this.#turn(name ? { type: name } : { type: "prompt", ...prompt }, cancelled);
        return cancelled.aborted ? "cancelled" : "end_turn";
      });
    });
  }

  cancel(): void {
    this.#job?.cancelled.abort();
    this.#line.send({ type: "interrupt" });
  }

  async choose(option: string, value: string): Promise<{ configOptions: SessionConfigOption[] }> {
    const command = commandFor(option, value);
    const events = await this.#line.exchange(command);
    if (command.type !== "set_approval") outcome(events, "configured");
    return { configOptions: this.#status.choices.configOptions };
  }

  async reload(): Promise<Status["choices"]> {
    outcome(await this.#line.exchange({ type: "reload" }), "configured");
    return this.#status.choices;
  }

  async rename(title: string): Promise<string> {
    const problem = warningOf(await this.#line.exchange({ type: "rename", title }));
    if (problem) throw toError(problem);
    return this.#status.info.title;
  }

  warn(problem: Problem): void {
    printProblem("warning", problem);
    const notice = noticeOf(problem, this.#editor);
    if (this.#held) this.#held.push(notice);
    else this.#update(notice);
  }

  requireIdle(): void {
    if (this.#job) throw new IcodeError("busy", "The session is working. Let it finish, or cancel first.");
  }

  async close(): Promise<void> {
    this.#job?.cancelled.abort();
    await this.#line.close();
    await this.#job?.ended;
  }

  #run<Result>(work: (cancelled: AbortSignal) => Promise<Result>): Promise<Result> {
    this.requireIdle();
    const cancelled = new AbortController();
    const result = work(cancelled.signal).finally(() => {
      this.#job = undefined;
    });
    this.#job = { cancelled, ended: result.catch(() => {}) };
    return result;
  }

  async #turn(command: Command, cancelled: AbortSignal): Promise<StopReason> {
    const events = await this.#line.exchange(command, true);
    if (cancelled.aborted) return "cancelled";
    const end = events.flatMap((event) =>
      event.type === "entry" && event.entry.type === "turn_end" ? event.entry : [],
    )[0];
    if (end?.outcome === "done") return this.#narrator.wasCutOff ? "max_tokens" : "end_turn";
    if (end?.problem?.code === "max_turns") return "max_turn_requests";
    if (end && !end.problem) return "cancelled";
    const problem = end?.problem ?? events.find((event) => event.type === "returned")?.problem ?? warningOf(events);
    throw toError(
      problem ?? { code: "nothing_to_continue", message: "No turn is unfinished. Send a message instead." },
    );
  }

  async #compact(instruction: string, cancelled: AbortSignal): Promise<void> {
    const before = this.#compactions;
    const problem = warningOf(await this.#line.exchange({ type: "compact", instruction }, true));
    if (this.#compactions > before) this.#narrator.say("Compacted the conversation.");
    else if (problem && !cancelled.aborted) throw toError(problem);
  }

  #hear(event: AgentEvent): void {
    this.#narrator.apply(event);
    this.#asker.apply(event);
    if (event.type === "entry" && event.entry.type === "compaction") this.#compactions++;
    if (this.#status.apply(event) && !this.#held) for (const update of this.#status.news()) this.#update(update);
    const problem = warningIn(event);
    if (problem) this.warn(problem);
  }

  #update(update: SessionUpdate): void {
    // A failure to send ends the connection, and is reported there.
    this.#editor.client.notify("session/update", { sessionId: this.id, update }).catch(() => {});
  }
}

function warningOf(events: AgentEvent[]): Problem | undefined {
  return events.findLast((event) => event.type === "warning")?.problem;
}

/** The event that shows that a command worked. Without one, its warning is thrown. */
function outcome<Type extends AgentEvent["type"]>(events: AgentEvent[], type: Type): AgentEvent & { type: Type } {
  const found = events.find((event): event is AgentEvent & { type: Type } => event.type === type);
  if (found) return found;
  throw toError(warningOf(events) ?? { code: "session_not_found", message: "The session was closed. Load it again." });
}
