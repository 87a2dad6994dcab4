import type { Handlers } from "../host.ts";
import type { ApprovalCommand } from "./protocol.ts";

export const approvalHandlers: Handlers<ApprovalCommand> = {
  answer: ({ requestId, approved, reason }, { session }) => session.approvals.answer(requestId, approved, reason),
};
