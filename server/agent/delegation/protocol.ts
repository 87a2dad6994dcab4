import type { Problem } from "../../base/problem.ts";
import type { AcpProfile } from "../../config/acp-schema.ts";
import type { Question } from "../questions.ts";

/** What an external agent says of itself. */
export interface Probed {
  identity: string;
  capabilities: string[];
  modes: string[];
  models: string[];
  options: { id: string; values: string[] }[];
  authMethods: string[];
  /** The profile's choices that it does not take. */
  unmet: Problem[];
}

/** An external agent that the session's agent can call. */
export interface ExternalAgent extends Pick<AcpProfile, "command" | "cwd" | "model_id" | "session_mode"> {
  name: string;
  tool: string;
  path?: string;
}

export interface DelegationQuestions {
  /** `keys` is an `acp` block as in a file. */
  test_external: { given: { name: string; keys: unknown }; answer: Probed };
  list_external: { given: object; answer: ExternalAgent[] };
}

export type DelegationCommand =
  | Question<DelegationQuestions>
  /** Answers `sub_agent_failed`. A retry carries on from where the sub-agent stopped; an external one starts over. */
  | { type: "settle_failure"; callId: string; retry: boolean };

export type DelegationEvent =
  /** Its call waits for the user's choice. */
  | { type: "sub_agent_failed"; callId: string; agent: string; task: string; problem: Problem }
  | { type: "failure_settled"; callId: string };
