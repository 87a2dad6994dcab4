import type { SessionUpdate } from "@agentclientprotocol/sdk";
import type { ApprovalRequest } from "../agent/approval/protocol.ts";
import type { AgentEvent, Command } from "../agent/protocol.ts";
import type { Question } from "../tools/events.ts";
import type { Editor } from "./editor.ts";
import { answersIn, formOf } from "./form.ts";
import type { Narrator } from "./narrator.ts";
import { answerIn, optionsFor, questionOf } from "./permission.ts";

export interface AskerParts {
  sessionId: string;
  editor: Editor;
  narrator: Narrator;
  update(update: SessionUpdate): void;
  send(command: Command): void;
}

/** Puts the core's questions to the editor, and takes back those that no longer need an answer. */
export class Asker {
  readonly #parts: AskerParts;
  /** By the id of the request, or of the call that asks. */
  readonly #open = new Map<number | string, AbortController>();

  constructor(parts: AskerParts) {
    this.#parts = parts;
  }

  apply(event: AgentEvent): void {
    // It comes again once the judge has had its say.
    if (event.type === "approval" && event.request.review?.state !== "judging") void this.#approve(event.request);
    else if (event.type === "questions") void this.#question(event.callId, event.questions);
    else if (event.type === "approval_closed" || event.type === "questions_closed") {
      const key = event.type === "approval_closed" ? event.requestId : event.callId;
      this.#open.get(key)?.abort();
      this.#open.delete(key);
    }
  }

  async #approve(request: ApprovalRequest): Promise<void> {
    const { narrator, update, send } = this.#parts;
    const { id: requestId, callId, parentCallId, tool } = request;
    const card = narrator.cardOf(callId ?? parentCallId);
    // A hook may ask about a message, which has no card.
    const { toolCallId, title, kind, rawInput } = card ?? {
      toolCallId: `approval-${requestId}`,
      title: `Allow ${tool}?`,
    };
    if (!card) update({ sessionUpdate: "tool_call", toolCallId, title, status: "pending" });
    const question = questionOf(request);
    const toolCall = { toolCallId, kind, rawInput, ...question, title: question.title ?? title };
    const response = await this.#ask(requestId, "session/request_permission", {
      toolCall,
      options: optionsFor(request),
    });
    const answer = answerIn(response, request);
    // The question borrowed the sub-agent's card.
    if (parentCallId && narrator.cardOf(toolCallId)) {
      update({
        sessionUpdate: "tool_call_update",
        toolCallId,
        title,
        status: "in_progress",
        content: [],
        locations: [],
      });
    }
    if (!card)
      update({ sessionUpdate: "tool_call_update", toolCallId, status: answer.approved ? "completed" : "failed" });
    send({ type: "answer", requestId, ...answer });
  }

  async #question(callId: string, questions: Question[]): Promise<void> {
    const message = questions.map(({ question }) => question).join("\n");
    const form = { mode: "form", toolCallId: callId, message, requestedSchema: formOf(questions) };
    const answers = answersIn(await this.#ask(callId, "elicitation/create", form), questions);
    this.#parts.send({ type: "answer_questions", callId, answers });
  }

  /** Undefined if the editor fails, or the question is taken back. The core drops an answer that comes late. */
  async #ask(key: number | string, method: string, params: object): Promise<unknown> {
    const { editor, sessionId } = this.#parts;
    const controller = new AbortController();
    const options = { cancellationSignal: controller.signal, stopWaitingOnCancel: true };
    this.#open.set(key, controller);
    return editor.client.request(method, { sessionId, ...params }, options).catch(() => undefined);
  }
}
