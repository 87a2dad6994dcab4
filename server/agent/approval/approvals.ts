import type { Problem } from "../../base/problem.ts";
import { toProblem } from "../../base/problem.ts";
import { MASK } from "../../base/secrets.ts";
import type { ToolCall } from "../../models/conversation.ts";
import type { Entry } from "../../sessions/entries.ts";
import { isWithin } from "../../tools/files/target.ts";
import type { ApprovalNeed, Concern, Opening, Verdict } from "../../tools/policy/need.ts";
import type { ConcernText } from "../../tools/policy/phrases.ts";
import type { Choices, Prompt } from "../protocol.ts";
import type { Scope } from "../scope.ts";
import type { ApprovalMode, ApprovalRequest, Review } from "./protocol.ts";
import { type Ending, Questions } from "./questions.ts";

/** A call that the policy has concerns about. `scope` is that of the agent which made it. */
export interface Concerning {
  call: ToolCall;
  need: ApprovalNeed;
  scope: Scope;
}

const APPROVED: Verdict = { approved: true };
const MAX_PROMPTS = 20;

/** Decides, by the session's mode, on the calls that the policy has concerns about. */
export class Approvals {
  readonly questions: Questions;
  readonly #session: Scope;
  readonly #choices: Choices;
  /** The outside folders that the user has let this session read. */
  readonly #opened: Opening[] = [];
  /** What people have said in this turn, for the judge. */
  #prompts: Prompt[] = [];
  #judging = 0;
  #lastId = 0;

  constructor(session: Scope, choices: Choices, entries: readonly Entry[] = []) {
    [this.#session, this.#choices, this.questions] = [session, choices, new Questions(session)];
    // Fixed now, so that a new default waits for the next launch.
    choices.approval ??= session.settings["approval.default_mode"];
    const hear = (entry: Entry): void => {
      if (entry.type !== "prompt") return;
      if (!entry.midTurn) this.#prompts = [];
      // The first one set the task, so it stays.
      if (this.#prompts.push({ text: entry.text, from: entry.from }) > MAX_PROMPTS) this.#prompts.splice(1, 1);
    };
    entries.forEach(hear);
    session.journal.listen(hear);
  }

  get mode(): ApprovalMode {
    return this.#choices.approval ?? "manual";
  }

  async decide(concerning: Concerning, signal: AbortSignal): Promise<Verdict> {
    const { call, need, scope } = concerning;
    signal.throwIfAborted();
    if (this.mode === "unattended") return unattendedVerdict(need);
    if (this.mode === "bypass" || !this.#unsettled(need).length) return APPROVED;
    const memory = await (await import("./memory.ts")).memoryFor(concerning);
    if (memory?.covers()) return APPROVED;

    const { subject } = need;
    const request: ApprovalRequest = {
      ...this.#request({ subject, concerns: this.#unsettled(need) }, scope, call),
      // What is shown of a command with a secret in it is not what would run.
      editable: subject.kind === "command" && !subject.command.includes(MASK),
      rememberable: memory && { trailing: memory.mayTrail },
    };
    const ending = await this.#seek(request, concerning, signal);
    if (ending === "needless") return APPROVED;
    if (ending === "timeout") {
      return { approved: false, message: "Nobody answered in time, so this call was declined. The user may be away." };
    }
    const { approved, reason = "", edited, remember } = ending;
    if (!approved) {
      return { approved, message: `The user declined this call.${reason.trim() && ` Their reason: ${reason.trim()}`}` };
    }
    if (edited !== undefined && subject.kind === "command" && edited !== subject.command) return { approved, edited };

    this.#opened.push(...request.concerns.flatMap(({ opens }) => opens ?? []));
    this.questions.waive((other) => !this.#unsettled(other).length);
    if (remember) await memory?.keep(remember).catch((error) => this.#warnNotRemembered(error));
    return APPROVED;
  }

  /** Whether there is someone to answer `confirm`. */
  get canConfirm(): boolean {
    const { node, frontEnd } = this.#session.options;
    return this.mode !== "unattended" && (node?.canAsk ?? frontEnd !== "cli");
  }

  /** Asks a person whether to go on, whatever the mode. `summary` is what would go on, and `text` why they are asked. */
  async confirm(
    { text, summary, scope, call }: { text: ConcernText; summary: string; scope: Scope; call?: ToolCall },
    signal: AbortSignal,
  ): Promise<boolean> {
    if (!this.canConfirm) return false;
    const { secrets } = scope.options;
    const need: ApprovalNeed = {
      concerns: [{ kind: "required", text: secrets.mask(text) as ConcernText }],
      subject: { kind: "call", summary: secrets.mask(summary) },
    };
    const ending = await this.#ask({ ...this.#request(need, scope, call), confirms: true }, { scope, call }, signal);
    return typeof ending === "object" && ending.approved;
  }

  #request(need: ApprovalNeed, { kit, parentCallId }: Scope, call: ToolCall | undefined): ApprovalRequest {
    const from = parentCallId ? { agent: kit.agent.display_name, parentCallId } : { callId: call?.id };
    return { ...need, ...from, id: ++this.#lastId, tool: call?.name ?? "", cwd: kit.cwd, editable: false };
  }

  /** The addons hear of each wait for a person. They never hold up the question. */
  async #ask(
    request: ApprovalRequest,
    { scope, call }: { scope: Scope; call?: ToolCall },
    signal: AbortSignal,
  ): Promise<Ending> {
    const tell = (approved?: boolean): Promise<void> | undefined =>
      call && this.#session.addons.tell({ type: "approval", scope, call, requestId: request.id, approved }, signal);
    let ending: Ending | undefined;
    const told = tell();
    try {
      ending = await this.questions.ask(request, signal);
      return ending;
    } finally {
      await told;
      await tell(typeof ending === "object" ? ending.approved : ending === "needless");
    }
  }

  #unsettled({ concerns }: ApprovalNeed): Concern[] {
    const isOpen = (wanted: Opening): boolean =>
      this.#opened.some(({ folder, deep }) =>
        deep ? isWithin(folder, wanted.folder) : folder === wanted.folder && !wanted.deep,
      );
    return concerns.filter(({ opens, waived }) => !waived && !(opens && isOpen(opens)));
  }

  async #seek(request: ApprovalRequest, concerning: Concerning, signal: AbortSignal): Promise<Ending> {
    const { questions } = this;
    if (!request.concerns.length) return "needless";
    // However a call argues its case, only a person may let it at a sensitive target.
    if (this.mode !== "auto" || request.concerns.some(({ kind }) => kind === "sensitive"))
      return this.#ask(request, concerning, signal);
    if (this.#session.settings["ui.approval.defer_while_judging"]) {
      const review = await this.#judge(concerning, signal);
      return review === "safe" || !this.#unsettled(request).length
        ? "needless"
        : this.#ask({ ...request, review }, concerning, signal);
    }
    const over = new AbortController();
    const asked = this.#ask({ ...request, review: { state: "judging" } }, concerning, signal);
    void this.#judge(concerning, over.signal).then((review) => questions.endReview(request.id, review));
    return asked.finally(() => over.abort());
  }

  /** Never rejects. Undefined if the user has taken the decision back by switching to manual. */
  async #judge(concerning: Concerning, signal: AbortSignal): Promise<Review | "safe" | undefined> {
    const { emit, options } = this.#session;
    emit({ type: "judging", calls: ++this.#judging });
    try {
      const { askJudge } = await import("./judge.ts");
      const { safe, reason } = await askJudge(this.#session, concerning, this.#prompts, signal);
      if (!safe) return { state: "flagged", reason };
      return this.mode === "manual" ? undefined : "safe";
    } catch (error) {
      const { code, message } = toProblem(error);
      return { state: "failed", code, reason: options.secrets.mask(message) };
    } finally {
      emit({ type: "judging", calls: --this.#judging });
    }
  }

  #warnNotRemembered(error: unknown): void {
    const { message, detail } = toProblem(error);
    const problem: Problem = {
      code: "not_remembered",
      message: `This approval was not remembered. ${message}`,
      detail,
    };
    this.#session.emit({ type: "warning", problem });
  }
}

function unattendedVerdict({ concerns }: ApprovalNeed): Verdict {
  const risks = concerns.filter(({ kind }) => kind === "sensitive" || kind === "outside_write");
  if (!risks.length) return APPROVED;
  const why = risks.map(({ text }) => text).join(" ");
  return { approved: false, message: `Refused. ${why} The user can allow it by running with --approval bypass.` };
}
