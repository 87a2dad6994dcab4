import { EventEmitter } from "node:events";
import type { ToolEvent } from "./events.ts";
import { Background } from "./shell/background.ts";
import { ProcessGroups } from "./shell/process-groups.ts";
import { GroupRecord } from "./shell/record.ts";

type Signals = EventEmitter<{ stop_waiting: []; answers: [callId: string, answers: string[][] | undefined] }>;

/** What the tools of all a session's agents share. It outlives a change of agent, model or directory. */
export class SessionState {
  readonly emit: (event: ToolEvent) => void;
  readonly record: GroupRecord;
  readonly background: Background;
  /** What the user does to the calls that are running. */
  readonly user: Signals = new EventEmitter().setMaxListeners(0) as Signals;
  searchesThisTurn = 0;

  constructor(folder: string, emit: (event: ToolEvent) => void) {
    this.emit = emit;
    this.record = new GroupRecord(folder);
    this.background = new Background(emit);
  }
}

/** What is one agent's own: the session's main agent, or a sub-agent on one task. */
export class AgentState {
  /** The stamp of each file when the model last read or wrote it, by resolved path. */
  readonly seen: Map<string, string> = new Map();
  readonly inbox: Inbox = new Inbox();
  readonly session: SessionState;
  readonly processes: ProcessGroups;

  constructor(session: SessionState) {
    this.session = session;
    this.processes = new ProcessGroups(session.record);
  }
}

/** What has happened since the model last heard from us. Either kind of thing wakes it from a `sleep`. */
export class Inbox extends EventEmitter<{ wake: [] }> {
  hasMessage = false;
  readonly news: string[] = [];

  post(text: string): void {
    this.news.push(text);
    this.emit("wake");
  }

  /** The user has queued a message. */
  knock(): void {
    this.hasMessage = true;
    this.emit("wake");
  }
}
