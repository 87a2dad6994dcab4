import type { ProblemCode } from "../../base/problem-codes.ts";
import type { ApprovalNeed } from "../../tools/policy/need.ts";

/** `manual` asks. `auto` asks unless a model finds the call safe. `bypass` runs everything. */
export type ChosenMode = "manual" | "auto" | "bypass";
/** `unattended` runs ordinary calls and refuses risky ones. */
export type ApprovalMode = ChosenMode | "unattended";

/** Where the judge of auto mode stands on a call that it has not approved. */
export type Review =
  { state: "judging" } | { state: "flagged"; reason: string } | { state: "failed"; code: ProblemCode; reason: string };

export interface ApprovalRequest extends ApprovalNeed {
  id: number;
  /** Unset for a sub-agent's call, which has no card. */
  callId?: string;
  /** The sub-agent that asks, and the call that it answers. */
  agent?: string;
  parentCallId?: string;
  /** Empty if the question is about a message. */
  tool: string;
  /** The working directory. */
  cwd: string;
  review?: Review;
  /** Set if it asks whether to go on, as a hook does. A yes then approves nothing. */
  confirms?: true;
  /** Whether it is a command that the user may change. */
  editable: boolean;
  /** Set if an approval can be remembered. `trailing`: also with more arguments at its end. */
  rememberable?: { trailing: boolean };
}

export interface Remember {
  scope: "session" | "project";
  trailing?: boolean;
}

export interface Answer {
  approved: boolean;
  /** Why it is declined, for the model. */
  reason?: string;
  /** The command to run, once, in place of the model's. */
  edited?: string;
  remember?: Remember;
}

export type ApprovalCommand =
  | ({ type: "answer"; requestId: number } & Answer)
  /** The user has begun to answer a request that is still being judged, so the judge may no longer approve it. */
  | { type: "take_over"; requestId: number }
  /** Applies to the calls that follow. With `save`, any mode but `bypass` also becomes the default. */
  | { type: "set_approval"; mode: ChosenMode; save: boolean };

export type ApprovalEvent =
  /** At most one request is open at a time. It comes again when its `review` changes. */
  | { type: "approval"; request: ApprovalRequest }
  | { type: "approval_closed"; requestId: number }
  /** How many calls the judge is looking at. */
  | { type: "judging"; calls: number };
