import type { Problem } from "../../base/problem.ts";
import type { McpServer } from "../../config/mcp-schema.ts";
import type { Trial } from "../../extensions/mcp/trial.ts";
import type { Question } from "../questions.ts";

export interface McpQuestions {
  /** Answered once each has connected or failed, or has had a few seconds to. */
  describe_mcp: { given: object; answer: ServerInfo[] };
  test_mcp: { given: { server: McpServer }; answer: Trial };
  /** The answer says where to go. It takes the place of any sign-in under way. */
  begin_mcp_sign_in: { given: { server: McpServer }; answer: SignInStep };
  /** Answered once the browser has come back, or at once if `pasted` is not where it came to. */
  await_mcp_sign_in: { given: { pasted?: string }; answer: SignInStep };
  /** Cancels a sign-in, and with a `server` forgets its tokens. */
  end_mcp_sign_in: { given: { server?: McpServer }; answer: SignInStep };
}

export type McpCommand =
  | Question<McpQuestions>
  /** A message is on its way, so connect to the servers that it will need. */
  | { type: "start_mcp" };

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
