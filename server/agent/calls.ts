import type { ToolCall } from "../models/conversation.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Addons } from "./addons.ts";
import type { Approvals } from "./approval/approvals.ts";
import { interruptedResult } from "./history.ts";
import type { Scope } from "./scope.ts";
import type { Changes } from "./undo/changes.ts";

/** A sub-agent has a scope of its own, and shares the rest with the session. */
export interface CallParts {
  scope: Scope;
  addons: Addons;
  approvals: Approvals;
  changes: Changes;
}

// Enough to overlap the waiting, and few enough that a reply with hundreds of searches cannot swamp the machine.
const MAX_PARALLEL_CALLS = 32;

/** Gives each call a result. Reads and sub-agents run side by side; anything else runs alone, in order. */
export async function runCalls(calls: ToolCall[], parts: CallParts, signal: AbortSignal): Promise<void> {
  const { emit, toolbox } = parts.scope;
  if (calls.length) emit({ type: "activity", activity: { kind: "tools" } });
  for (const batch of batches(calls, toolbox)) {
    // Every call of the batch comes to rest before a failure ends the turn.
    const outcomes = await Promise.allSettled(batch.map((call) => runCall(call, calls, parts, signal)));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
}

function batches(calls: ToolCall[], toolbox: Toolbox): ToolCall[][] {
  const all: ToolCall[][] = [];
  let reads: ToolCall[] | undefined;
  for (const call of calls) {
    const runsBeside = toolbox.runsBeside(call);
    if (runsBeside && reads && reads.length < MAX_PARALLEL_CALLS) reads.push(call);
    else {
      all.push([call]);
      reads = runsBeside ? all.at(-1) : undefined;
    }
  }
  return all;
}

async function runCall(
  call: ToolCall,
  siblings: ToolCall[],
  { scope, approvals, changes }: CallParts,
  signal: AbortSignal,
): Promise<void> {
  const { journal, toolbox, emit } = scope;
  let startedAt: number | undefined;
  const result = signal.aborted
    ? interruptedResult(false)
    : await toolbox.run(call, {
        signal,
        callId: call.id,
        siblings,
        approve: (need) => approvals.decide({ call, need, scope }, signal),
        onStart: () => {
          journal.commit({ type: "tool_start", callId: call.id });
          startedAt = Date.now();
        },
        track: (writes, act) => changes.track(writes, act, signal, toolbox.label(call).target),
        onOutput: (text) => emit({ type: "tool_output", callId: call.id, text }),
      });
  journal.record({ type: "tool_result", callId: call.id, result, durationMs: startedAt ? Date.now() - startedAt : 0 });
}
