import type { Option } from "../../agent/setup/protocol.ts";
import type { Graph } from "../../workflows/graph/graph.ts";
import type { RunSummary } from "../../workflows/library.ts";
import type { Inspection, RunAddress, RunFacts, Target, WorkflowCommand } from "../../workflows/protocol.ts";
import { Story } from "../../workflows/story.ts";
import type { Ui } from "../ui.ts";
import type { Turnstile } from "./turnstile.ts";

/** What the mode is given by the feature that loads it. */
export interface ModeParts {
  ui: Ui;
  turnstile: Turnstile;
  models(): Option[];
}

export type Send = (command: WorkflowCommand) => void;

export interface ViewedRun extends Omit<RunFacts, "events" | "runs"> {
  address: RunAddress;
  story: Story;
  /** Whether it is going on in this icode. */
  isLive: boolean;
}

export function viewOf({ session, header, folder, files, events }: RunFacts, isLive: boolean): ViewedRun {
  return {
    session,
    header,
    folder,
    files,
    isLive,
    address: { sessionId: session.id, runId: header.id },
    story: new Story(events),
  };
}

/** The workflow that is open: its runs, and either one of them or its present source. */
export interface Viewed {
  target: Target;
  title: string;
  runs: RunSummary[];
  run?: ViewedRun;
  inspection: Inspection;
}

export function graphOf({ run, inspection }: Viewed): Graph | undefined {
  return run ? run.story.graph : inspection.graph;
}
