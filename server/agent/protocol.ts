import type { Env } from "../base/home.ts";
import type { Problem } from "../base/problem.ts";
import type { Secrets } from "../base/secrets.ts";
import type { McpServer } from "../config/mcp-schema.ts";
import type { Delta } from "../models/model.ts";
import type { Entry, Header, Outcome } from "../sessions/entries.ts";
import type { ApprovalCommand, ApprovalEvent, ApprovalMode } from "./approval/protocol.ts";
import type { BuddyCommand, BuddyQuestions } from "./buddy/protocol.ts";
import type { ContextCommand, ContextEvent } from "./context/protocol.ts";
import type { DelegationCommand, DelegationEvent, DelegationQuestions } from "./delegation/protocol.ts";
import type { EditingCommand, EditingQuestions } from "./editing/protocol.ts";
import type { EditorOptions } from "./editor/protocol.ts";
import type { ExtensionCommand, ExtensionQuestions } from "./extensions/protocol.ts";
import type { FileListCommand, FileListQuestions } from "./file-list/protocol.ts";
import type { HooksCommand, HooksEvent, HooksQuestions } from "./hooks/protocol.ts";
import type { LibraryCommand, LibraryQuestions } from "./library/protocol.ts";
import type { McpCommand, McpQuestions } from "./mcp/protocol.ts";
import type { ModelSetupCommand, ModelSetupQuestions } from "./model-setup/protocol.ts";
import type { OwnCommand } from "./own-command/protocol.ts";
import type { AnswerEvent } from "./questions.ts";
import type { SetupCommand, SetupEvent } from "./setup/protocol.ts";
import type { SkillEvent } from "./skills/protocol.ts";
import type { TaskCommand, TaskEvent } from "./tasks/protocol.ts";
import type { TelemetryCommand, TelemetryQuestions } from "./telemetry/protocol.ts";
import type { UndoCommand, UndoEvent, UndoQuestions } from "./undo/protocol.ts";

/** A message from a person. */
export interface Prompt {
  text: string;
  /** Paths of the images and other files that go with it. */
  files?: string[];
  /** The name of the guest who wrote it. Unset: the user did. */
  from?: string;
}

export type TurnCommand =
  /** Starts a turn, or joins the queue of the running one, which reads it before its next request. */
  | ({ type: "prompt" } & Prompt)
  /** Cuts the running step short, so that the turn reads its queue at once. */
  | { type: "send_now" }
  /** Takes back the newest queued message; `returned` answers. */
  | { type: "withdraw" }
  | { type: "interrupt" }
  /** Picks up an interrupted or failed turn, or skips the wait before a retry. */
  | { type: "continue" };

/** A command that cannot be carried out is answered by a `warning`. */
export type Command =
  | TurnCommand
  | SetupCommand
  | EditingCommand
  | ModelSetupCommand
  | ApprovalCommand
  | BuddyCommand
  | ContextCommand
  | TaskCommand
  | DelegationCommand
  | FileListCommand
  | OwnCommand
  | HooksCommand
  | TelemetryCommand
  | ExtensionCommand
  | McpCommand
  | LibraryCommand
  | UndoCommand;

/** The commands that only ask. Each gets one `answer`. */
export type Questions = BuddyQuestions &
  DelegationQuestions &
  EditingQuestions &
  ExtensionQuestions &
  FileListQuestions &
  HooksQuestions &
  LibraryQuestions &
  McpQuestions &
  ModelSetupQuestions &
  TelemetryQuestions &
  UndoQuestions;

export interface SessionInfo {
  id: string;
  /** The 12 hex digits that people see and type. */
  shortId: string;
  /** Empty until there is a prompt. */
  title: string;
  /** Whether it is on disk, which it is from its first prompt on. */
  saved: boolean;
  cwd: string;
  /** Display name. */
  agent: string;
  /** Absent when no model is set up. `bound`: the agent insists on it. */
  model?: { id: string; name: string; bound: boolean };
  approval: ApprovalMode;
  toolCount: number;
  memoryFiles: string[];
}

export type Activity =
  /** `last` is how the latest turn ended. After `interrupted` or `failed`, `continue` picks it up. */
  | { kind: "idle"; last?: Outcome }
  | { kind: "model" | "tools" | "compacting" | "restoring" }
  /** `untilMs` is a time since 1970. */
  | { kind: "retry"; attempt: number; maxAttempts: number; untilMs: number; problem: Problem };

export type TurnEvent =
  /** Forget the conversation so far: this is the open session and its entries. `activity` follows. */
  | { type: "opened"; session: SessionInfo; entries: readonly Entry[] }
  /** The open session's details changed. */
  | { type: "session"; session: SessionInfo }
  /** A finished item. A `reply` takes the place of the deltas before it. */
  | { type: "entry"; entry: Entry }
  | ({ type: "delta" } & Delta)
  | { type: "tool_output"; callId: string; text: string }
  | { type: "activity"; activity: Activity }
  /** The messages that wait for the running turn, oldest first. */
  | { type: "queue"; messages: Prompt[] }
  /** A message that was not sent, to go back into the input: withdrawn, left queued by a stopped turn, or refused. */
  | ({ type: "returned"; problem?: Problem } & Prompt)
  | { type: "warning"; problem: Problem };

/** Text in events comes from users, models and tools. A front end makes it printable before it draws it. */
export type AgentEvent =
  | TurnEvent
  | SetupEvent
  | ApprovalEvent
  | ContextEvent
  | TaskEvent
  | DelegationEvent
  | HooksEvent
  | SkillEvent
  | UndoEvent
  | AnswerEvent;

export type Emit = (event: AgentEvent) => void;

/** What a flag or the user has picked. It beats the settings, and holds for each new session of this process. */
export interface Choices {
  /** Unset: the process's own. */
  workdir?: string;
  agent?: string;
  model?: string;
  approval?: ApprovalMode;
}

/** Which session to open. With neither key, a new one. */
export interface Wanted {
  /** A session's id or short id. */
  session?: string;
  /** The latest session of the working directory. */
  continueLatest?: boolean;
}

/** What a process that died had open. */
export interface Recovery {
  /** It need not be on disk. */
  sessionId: string;
  queue: Prompt[];
  /** Whether an unfinished turn goes on by itself. Otherwise it waits for `continue`. */
  carryOn: boolean;
}

/** A session that is an agent node of a workflow. Any agent will do for one, a sub-agent's profile too. */
export interface NodeOptions {
  name: string;
  /** The workflow's session. */
  sessionId: string;
  /** Where the run keeps its transcripts. */
  folder: string;
  /** Joins the agent's own. */
  instructions?: string;
  /** Whether there is someone to answer `ask_user`. */
  canAsk: boolean;
}

export interface CoreOptions extends Choices, Wanted {
  frontEnd: Header["frontEnd"];
  env: Env;
  secrets: Secrets;
  recovery?: Recovery;
  node?: NodeOptions;
  editor?: EditorOptions;
  /** For the session's own agent, besides those in its profile. */
  mcpServers?: McpServer[];
  /** Model requests for one prompt. Unset: as in the settings. */
  maxSteps?: number;
}

export interface Core {
  send(command: Command): void;
  /** Interrupts, ends child processes and lets go of the session. */
  close(): Promise<void>;
  /** The same, but the log is left as a crash would leave it, so that a `recovery` can carry the turn on. */
  suspend(): Promise<void>;
}
