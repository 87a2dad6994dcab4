import type { ToolCall } from "../../models/conversation.ts";
import type { ApprovalNeed, Verdict } from "../../tools/toolbox.ts";
import type { Choices, Emit } from "../protocol.ts";
import type { Scope } from "../scope.ts";
import type { ApprovalMode, ApprovalRequest } from "./protocol.ts";

/** A call that the policy has concerns about. `scope` is that of the agent which made it. */
export interface Concerning {
  call: ToolCall;
  need: ApprovalNeed;
  scope: Scope;
}

interface Waiting {
  request: ApprovalRequest;
  settle(verdict: Verdict): void;
}

/** Decides, by the session's mode, on the calls that the policy has concerns about. */
export class Approvals {
  readonly #choices: Choices;
  readonly #emit: Emit;
  /** The first is the one on show. */
  #waiting: Waiting[] = [];
  #lastId = 0;

  constructor(session: Scope, choices: Choices) {
    this.#choices = choices;
    this.#emit = session.emit;
  }

  get mode(): ApprovalMode {
    return this.#choices.approval ?? "manual";
  }

  async decide({ call, need }: Concerning, signal: AbortSignal): Promise<Verdict> {
    signal.throwIfAborted();
    switch (this.mode) {
      case "bypass":
        return { approved: true };
      case "unattended":
        return unattendedVerdict(need);
      case "manual":
        return this.#ask({ ...need, id: ++this.#lastId, callId: call.id, tool: call.name }, signal);
    }
  }

  /** An answer to anything but the request on show is late, and is dropped. */
  answer(requestId: number, approved: boolean, reason = ""): void {
    const shown = this.#waiting[0];
    if (shown?.request.id !== requestId) return;
    const why = reason.trim() && ` Their reason: ${reason.trim()}`;
    shown.settle(approved ? { approved } : { approved, message: `The user declined this call.${why}` });
  }

  #ask(request: ApprovalRequest, signal: AbortSignal): Promise<Verdict> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        signal.removeEventListener("abort", abandon);
        const wasShown = this.#waiting[0] === waiting;
        this.#waiting = this.#waiting.filter((other) => other !== waiting);
        if (!wasShown) return;
        this.#emit({ type: "approval_closed", requestId: request.id });
        // The others belong to the same step, so an abort is about to take them too.
        const next = this.#waiting[0];
        if (signal.aborted) this.#waiting = [];
        else if (next) this.#emit({ type: "approval", request: next.request });
      };
      const abandon = (): void => {
        leave();
        reject(signal.reason);
      };
      const waiting: Waiting = {
        request,
        settle: (verdict: Verdict): void => {
          leave();
          resolve(verdict);
        },
      };
      signal.addEventListener("abort", abandon);
      if (this.#waiting.push(waiting) === 1) this.#emit({ type: "approval", request });
    });
  }
}

function unattendedVerdict({ concerns }: ApprovalNeed): Verdict {
  const risks = concerns.filter(({ kind }) => kind === "sensitive" || kind === "outside_write");
  if (!risks.length) return { approved: true };
  const why = risks.map(({ text }) => text).join(" ");
  return { approved: false, message: `Refused. ${why} The user can allow it by running with --approval bypass.` };
}
