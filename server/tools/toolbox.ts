import type { Env } from "../base/home.ts";
import type { Secrets } from "../base/secrets.ts";
import type { AgentProfile } from "../config/agents.ts";
import type { Settings } from "../config/settings.ts";
import type { ToolCall } from "../models/conversation.ts";
import type { ToolSpec } from "../models/model.ts";
import type { ApprovalNeed, Verdict } from "./policy/need.ts";
import type { CallLabel, ToolResult } from "./result.ts";
import type { Tool } from "./tool.ts";

/** What a call may change: these resolved paths, or anything, as a command may. */
export type Writes = string[] | "anything";

export interface CallHooks {
  signal: AbortSignal;
  callId: string;
  /** The calls of the same reply, this one included. */
  siblings: readonly ToolCall[];
  /** Runs `act`, and records what it changed so that it can be undone. */
  track<Result>(writes: Writes, act: () => Promise<Result>): Promise<Result>;
  /** Asked only when the policy has a concern. Rejects if the signal aborts first. */
  approve(need: ApprovalNeed): Promise<Verdict>;
  /** Called just before the tool acts. If it throws, the tool does not run and `run` rejects with that error. */
  onStart(): void | Promise<void>;
  /** The tool threw, or was given arguments that it cannot take. */
  onError?(text: string): void;
  /** Live output, with escape sequences stripped and secrets masked. A flood is thinned to its latest part. */
  onOutput(text: string): void;
}

export interface ToolboxOptions {
  /** The working directory, with links resolved. */
  cwd: string;
  /** The config folder. */
  home: string;
  /** Where this session's long output is saved. Created on first use. */
  outputDir: string;
  /** Where this session's images are kept. Created on first use. */
  imageFolder: string;
  env: Env;
  secrets: Secrets;
  settings: Settings;
  agent: AgentProfile;
  /** Whether the model can see images. */
  vision: boolean;
  /** How much a text takes up of what one result may cost the model's context: 1 is all of it. */
  contextShare?(text: string): number;
  /** Offered after the agent's built-in tools. */
  extraTools: readonly Tool[];
}

/** The tools of one session. */
export interface Toolbox {
  readonly specs: readonly ToolSpec[];
  /** Works on any call, however malformed. */
  label(call: ToolCall): CallLabel;
  /** Whether the call may run beside other such calls, as reads and sub-agents may. */
  runsBeside(call: ToolCall): boolean;
  /** Validates, seeks approval, runs and caps. Bad arguments, failures and aborts all come back as results. */
  run(call: ToolCall, hooks: CallHooks): Promise<ToolResult>;
  /** Masks and caps a text that is to be a result, or a part of one. */
  fit(text: string): string;
  /** Ends every process that the tools left running. */
  close(): Promise<void>;
}
