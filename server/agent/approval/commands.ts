import type { Handlers } from "../host.ts";
import type { ApprovalCommand } from "./protocol.ts";

export const approvalHandlers: Handlers<ApprovalCommand> = {
  answer: ({ type, requestId, ...answer }, { session }) => session.approvals.questions.answer(requestId, answer),
  take_over: ({ requestId }, { session }) => session.approvals.questions.endReview(requestId, undefined),
  async set_approval({ mode, save }, { session, choices, options }): Promise<void> {
    choices.approval = mode;
    session.announce();
    if (!save || mode === "bypass") return;
    (await import("../../config/settings-file.ts")).saveSetting(options.env, "approval.default_mode", mode);
  },
};
