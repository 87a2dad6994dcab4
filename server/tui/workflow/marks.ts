import type { Ending } from "../../workflows/events.ts";
import type { NodeState } from "../../workflows/story.ts";
import type { Role } from "../theme.ts";

/** One cell, and its colour. The mark alone tells the state, for screens without colour. */
export type Mark = readonly [mark: string, role: Role];

const STATES: Record<Exclude<NodeState, "running">, Mark> = {
  pending: ["○", "faint"],
  retrying: ["↻", "warning"],
  awaiting_retry: ["!", "warning"],
  done: ["✓", "success"],
  skipped: ["–", "faint"],
  failed: ["✗", "error"],
  cancelled: ["■", "warning"],
};

export function stateMark(state: NodeState, spinner: string): Mark {
  // While the user is being asked the spinner is a question mark, though the other nodes work on.
  return state === "running" ? [spinner === "?" ? "●" : spinner, "primary"] : STATES[state];
}

export function outcomeMark(outcome: Ending["outcome"] | undefined, spinner: string): Mark {
  if (!outcome) return stateMark("running", spinner);
  return STATES[
    outcome === "completed" ? "done" : outcome === "cancelled" || outcome === "orphaned" ? "cancelled" : "failed"
  ];
}
