import type { Problem } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import type { Trial } from "../../extensions/mcp/trial.ts";

export type McpCommand =
  /** A message is on its way, so connect to the servers that it will need. */
  | { type: "start_mcp" }
  /** `mcp_servers` answers once each has connected or failed, or has had a few seconds to. */
  | { type: "describe_mcp"; requestId: number }
  /** `mcp_tested` answers. */
  | { type: "test_mcp"; requestId: number; server: McpServer }
  /** `mcp_sign_in` answers, with where to go. It takes the place of any sign-in under way. */
  | { type: "begin_mcp_sign_in"; requestId: number; server: McpServer }
  /** `mcp_sign_in` answers once the browser has come back, or at once if `pasted` is not where it came to. */
  | { type: "await_mcp_sign_in"; requestId: number; pasted?: string }
  /** Cancels a sign-in, and with a `server` forgets its tokens. `mcp_sign_in` answers. */
  | { type: "end_mcp_sign_in"; requestId: number; server?: McpServer };

export interface ServerInfo {
  name: string;
  state: "off" | "idle" | "connected" | "failed";
  onDemand: boolean;
  problem?: Problem;
  /** By the names that the model calls, loaded or not. */
  tools: { name: string; description: string }[];
}

/** With neither key, it is done. */
export interface SignInStep {
  url?: string;
  problem?: Problem;
}

export type McpEvent =
  | { type: "mcp_servers"; requestId: number; servers: ServerInfo[] }
  | ({ type: "mcp_tested"; requestId: number } & Trial)
  | ({ type: "mcp_sign_in"; requestId: number } & SignInStep);
