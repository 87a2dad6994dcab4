import type { Env } from "../base/home.ts";
import type { Problem } from "../base/problem.ts";
import type { Secrets } from "../base/secrets.ts";
import type { ModelDraft } from "../config/model-draft.ts";
import type { Delta } from "../models/model.ts";
import type { Entry, Header, Outcome } from "../sessions/entries.ts";
import type { ApprovalNeed } from "../tools/toolbox.ts";

/** `manual` asks. `unattended` runs ordinary calls and refuses risky ones. `bypass` runs everything. */
export type ApprovalMode = "manual" | "unattended" | "bypass";

export type Command =
  /** Starts a turn, or joins the queue of the running one, which reads it before its next request. */
  | { type: "prompt"; text: string }
  /** Cuts the running step short, so that the turn reads its queue at once. */
  | { type: "send_now" }
  /** Takes back the newest queued message; `returned` answers. */
  | { type: "withdraw" }
  | { type: "interrupt" }
  /** Picks up an interrupted or failed turn, or skips the wait before a retry. */
  | { type: "continue" }
  | { type: "answer"; requestId: number; approved: boolean; reason?: string }
  /** Interrupts any running turn first. */
  | { type: "new_session" }
  /** Saves a model profile and uses it. `session` answers, or a `warning` if it cannot be saved. */
  | { type: "add_model"; draft: ModelDraft };

export interface SessionInfo {
  id: string;
  /** The 12 hex digits that people see and type. */
  shortId: string;
  /** The start of the first prompt; empty until there is one. */
  title: string;
  /** Whether it is on disk, which it is from its first prompt on. */
  saved: boolean;
  cwd: string;
  /** Display name. */
  agent: string;
  /** Absent when no model is set up. */
  model?: { id: string; name: string };
  approval: ApprovalMode;
  toolCount: number;
  memoryFiles: string[];
}

export type Activity =
  /** `last` is how the latest turn ended. After `interrupted` or `failed`, `continue` picks it up. */
  | { kind: "idle"; last?: Outcome }
  | { kind: "model" }
  | { kind: "tools" }
  /** `untilMs` is a time since 1970. */
  | { kind: "retry"; attempt: number; maxAttempts: number; untilMs: number; problem: Problem };

export interface ApprovalRequest extends ApprovalNeed {
  id: number;
  callId: string;
  tool: string;
}

/** Text in events comes from users, models and tools. A front end makes it printable before it draws it. */
export type AgentEvent =
  /** Another session is now open: forget the last one. These are its entries so far. `activity` follows. */
  | { type: "opened"; session: SessionInfo; entries: readonly Entry[] }
  /** The open session's details changed. */
  | { type: "session"; session: SessionInfo }
  /** A finished item. A `reply` takes the place of the deltas before it. */
  | { type: "entry"; entry: Entry }
  | ({ type: "delta" } & Delta)
  | { type: "tool_output"; callId: string; text: string }
  | { type: "activity"; activity: Activity }
  /** At most one request is open at a time. */
  | { type: "approval"; request: ApprovalRequest }
  | { type: "approval_closed"; requestId: number }
  /** The messages that wait for the running turn, oldest first. */
  | { type: "queue"; messages: string[] }
  /** A message that was not sent, to go back into the input: withdrawn, left queued by a stopped turn, or refused. */
  | { type: "returned"; text: string; problem?: Problem }
  | { type: "warning"; problem: Problem };

export interface CoreOptions {
  frontEnd: Header["frontEnd"];
  env: Env;
  secrets: Secrets;
  approval: ApprovalMode;
  /** Unset: a resumed session's own directory, else the process's. */
  workdir?: string;
  /** A session's id or short id. */
  session?: string;
  /** Resume the latest session of the working directory. */
  continueLatest?: boolean;
  agent?: string;
  model?: string;
  /** Model requests for one prompt. Unset: no limit. */
  maxSteps?: number;
}

export interface Core {
  send(command: Command): void;
  /** Interrupts, ends child processes and lets go of the session. */
  close(): Promise<void>;
}
