import type { Problem } from "../../base/problem.ts";
import type { AcpProfile } from "../../config/acp-schema.ts";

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

export type DelegationCommand =
  /** Answers `sub_agent_failed`. A retry carries on from where the sub-agent stopped; an external one starts over. */
  | { type: "settle_failure"; callId: string; retry: boolean }
  /** `keys` is an `acp` block as in a file. `external_tested` answers. */
  | { type: "test_external"; requestId: number; name: string; keys: unknown }
  /** `external_agents` answers. */
  | { type: "list_external"; requestId: number };

export type DelegationEvent =
  /** Its call waits for the user's choice. */
  | { type: "sub_agent_failed"; callId: string; agent: string; task: string; problem: Problem }
  | { type: "failure_settled"; callId: string }
  | { type: "external_tested"; requestId: number; probed?: Probed; problem?: Problem }
  | { type: "external_agents"; requestId: number; agents: ExternalAgent[] };
