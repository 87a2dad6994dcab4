import type { ApprovalNeed } from "../../tools/toolbox.ts";

/** `manual` asks. `unattended` runs ordinary calls and refuses risky ones. `bypass` runs everything. */
export type ApprovalMode = "manual" | "unattended" | "bypass";

export interface ApprovalRequest extends ApprovalNeed {
  id: number;
  callId: string;
  tool: string;
}

export type ApprovalCommand = { type: "answer"; requestId: number; approved: boolean; reason?: string };

export type ApprovalEvent =
  /** At most one request is open at a time. */
  { type: "approval"; request: ApprovalRequest } | { type: "approval_closed"; requestId: number };
