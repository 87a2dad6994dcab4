import type { ApprovalMode, ChosenMode } from "../agent/approval/protocol.ts";
import type { AgentEvent } from "../agent/protocol.ts";
import type { Problem } from "../base/problem.ts";
import type { Entry } from "../sessions/entries.ts";
import type { Prompting, Reply } from "./attendant.ts";
import type { RunEvent } from "./events.ts";
import type { At, Graph } from "./graph/graph.ts";
import type { RunSummary, WorkflowSession } from "./library.ts";
import type { RunHeader } from "./records.ts";
import type { Location, Source, SourceFile } from "./source.ts";

/** A workflow in a directory, and its session once it has one. */
export interface Target {
  workflow: Location;
  cwd: string;
  sessionId?: string;
}

export interface RunAddress {
  sessionId: string;
  runId: string;
}

/** One run goes on at a time. A command that cannot be carried out is answered by `refused`. */
export type WorkflowCommand =
  | { type: "list"; cwd: string }
  | { type: "list_sessions" }
  | { type: "delete_session"; sessionId: string }
  /** Reads the source, and loads it if it is trusted. `trust` is the hash of one that the user has just read. */
  | { type: "inspect"; target: Target; trust?: string }
  | ({ type: "open_run" } & RunAddress)
  /** `transcript` answers, and `agent` events follow. It takes the place of the last. */
  | ({ type: "watch"; transcript: string } & RunAddress)
  | { type: "start"; target: Target; input: string; model?: string; approval: ApprovalMode }
  /** `accepted` is the hash that `changed` gave. */
  | ({ type: "resume"; accepted?: string; approval: ApprovalMode } & RunAddress)
  | ({ type: "retry" } & At)
  | { type: "cancel" }
  | { type: "reply"; reply: Reply }
  | { type: "set_approval"; mode: ChosenMode };

export interface Inspection {
  source?: Source;
  /** `loading` is followed by `ready`, `broken`, or `untrusted` if its graph has changed. */
  state: "untrusted" | "loading" | "ready" | "broken";
  graph?: Graph;
  problem?: Problem;
}

export interface RunFacts {
  session: WorkflowSession;
  /** All of the session's. */
  runs: RunSummary[];
  header: RunHeader;
  folder: string;
  files: SourceFile[];
  events: RunEvent[];
}

export type WorkflowEvent =
  | { type: "listed"; workflows: (Location & { title: string })[]; skipped: Problem[] }
  | { type: "sessions"; sessions: (WorkflowSession & { runs: RunSummary[] })[] }
  | ({ type: "inspected" } & Inspection)
  | ({ type: "run" } & RunFacts)
  /** The same for one that now starts or resumes. `happened` follows for each of its new events. */
  | ({ type: "launched" } & RunFacts)
  | { type: "happened"; event: RunEvent }
  /** The source is not the one that the run had. */
  | ({ type: "changed"; hash: string } & RunAddress)
  | { type: "transcript"; transcript: string; entries: Entry[] }
  | { type: "agent"; transcript: string; event: AgentEvent }
  /** An approval or a question of a node, in the core's own terms. */
  | { type: "prompting"; event: Prompting }
  | { type: "warning"; problem: Problem }
  | { type: "refused"; command: WorkflowCommand["type"]; problem: Problem };
