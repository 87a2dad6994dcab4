import type { ApprovalMode, ChosenMode } from "../agent/approval/protocol.ts";
import type { AgentEvent, Command, Core } from "../agent/protocol.ts";
import type { Question } from "../tools/events.ts";

export type Prompting = AgentEvent & { type: "approval" | "approval_closed" | "questions" | "questions_closed" };
export type Reply = Command & { type: "answer" | "take_over" | "answer_questions" };

/** One agent's line to the person. */
export interface Line {
  hear(event: AgentEvent): void;
  close(): void;
}

/**
 * Brings what a run's nodes ask of a person to the front end, and the answers back. Each node's core counts its own
 * requests, so they are numbered anew here: approvals below zero, where none of the chat's can be.
 */
export class Attendant {
  readonly #show: (event: Prompting) => void;
  readonly #cores = new Set<Core>();
  readonly #replies = new Map<number | string, (reply: Reply) => void>();
  #approval: ApprovalMode;
  #count = 0;

  constructor(approval: ApprovalMode, show: (event: Prompting) => void) {
    [this.#approval, this.#show] = [approval, show];
  }

  get approval(): ApprovalMode {
    return this.#approval;
  }

  setApproval(mode: ChosenMode): void {
    this.#approval = mode;
    for (const core of this.#cores) core.send({ type: "set_approval", mode, save: false });
  }

  reply(reply: Reply): void {
    this.#replies.get(reply.type === "answer_questions" ? reply.callId : reply.requestId)?.(reply);
  }

  /** A human step. If `signal` aborts first, the question is withdrawn and there is never an answer. */
  ask(questions: Question[], signal: AbortSignal): Promise<string[][] | undefined> {
    const callId = `workflow:${++this.#count}`;
    return new Promise((resolve) => {
      const close = (): void => {
        signal.removeEventListener("abort", close);
        this.#replies.delete(callId);
        this.#show({ type: "questions_closed", callId });
      };
      signal.addEventListener("abort", close);
      this.#replies.set(callId, (reply) => {
        close();
        if (reply.type === "answer_questions") resolve(reply.answers);
      });
      this.#show({ type: "questions", callId, questions });
    });
  }

  connect(node: string, core: Core): Line {
    const approvals = new Map<number, number>();
    const asking = new Map<string, AbortController>();
    this.#cores.add(core);
    // The mode may have changed while the core was opening.
    if (this.#approval !== "unattended") core.send({ type: "set_approval", mode: this.#approval, save: false });
    const hear = (event: AgentEvent): void => {
      if (event.type === "approval") {
        const { id: own, agent } = event.request;
        const id = approvals.get(own) ?? -++this.#count;
        approvals.set(own, id);
        this.#replies.set(id, (reply) => reply.type !== "answer_questions" && core.send({ ...reply, requestId: own }));
        const request = { ...event.request, id, callId: undefined, agent: agent ? `${node} › ${agent}` : node };
        this.#show({ type: "approval", request });
      } else if (event.type === "approval_closed") {
        const requestId = approvals.get(event.requestId) ?? 0;
        approvals.delete(event.requestId);
        this.#replies.delete(requestId);
        this.#show({ type: "approval_closed", requestId });
      } else if (event.type === "questions") {
        const [{ callId, questions }, over] = [event, new AbortController()];
        asking.set(callId, over);
        void this.ask(questions, over.signal).then((answers) =>
          core.send({ type: "answer_questions", callId, answers }),
        );
      } else if (event.type === "questions_closed") asking.get(event.callId)?.abort();
    };
    return { hear, close: (): void => void this.#cores.delete(core) };
  }
}
