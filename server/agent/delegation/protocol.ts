import type { Problem } from "../../base/problem.ts";

/** Answers `sub_agent_failed`. A retry carries on from where the sub-agent stopped. */
export type DelegationCommand = { type: "settle_failure"; callId: string; retry: boolean };

export type DelegationEvent =
  /** Its call waits for the user's choice. */
  | { type: "sub_agent_failed"; callId: string; agent: string; task: string; problem: Problem }
  | { type: "failure_settled"; callId: string };
