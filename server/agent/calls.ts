import type { Reply, ToolCall } from "../models/conversation.ts";
import type { ToolResult } from "../tools/result.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Approvals } from "./approvals.ts";
import { interruptedResult } from "./history.ts";
import type { Journal } from "./journal.ts";
import type { AgentEvent } from "./protocol.ts";

export interface CallParts {
  journal: Journal;
  toolbox: Toolbox;
  approvals: Approvals;
  emit(event: AgentEvent): void;
}

// Enough to overlap the waiting, and few enough that a reply with hundreds of searches cannot swamp the machine.
const MAX_PARALLEL_CALLS = 8;

const cutOff: ToolResult = {
  status: "failed",
  text: "Not run: the output limit cut this call off. Send it again in smaller parts.",
};

/** Gives each call of a reply a result. Reads run side by side; anything that may write runs alone, in order. */
export async function runCalls(reply: Reply, parts: CallParts, signal: AbortSignal): Promise<void> {
  const cut = reply.stop === "length" ? reply.calls.at(-1) : undefined;
  const whole = reply.calls.filter((call) => call !== cut);
  for (const batch of batches(whole, parts.toolbox)) {
    // Every call of the batch comes to rest before a failure ends the turn.
    const outcomes = await Promise.allSettled(batch.map((call) => runCall(call, parts, signal)));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
  if (cut) parts.journal.record({ type: "tool_result", callId: cut.id, result: cutOff, durationMs: 0 });
}

function batches(calls: ToolCall[], toolbox: Toolbox): ToolCall[][] {
  const all: ToolCall[][] = [];
  let reads: ToolCall[] | undefined;
  for (const call of calls) {
    const onlyReads = toolbox.onlyReads(call);
    if (onlyReads && reads && reads.length < MAX_PARALLEL_CALLS) reads.push(call);
    else {
      all.push([call]);
      reads = onlyReads ? all.at(-1) : undefined;
    }
  }
  return all;
}

async function runCall(
  call: ToolCall,
  { journal, toolbox, approvals, emit }: CallParts,
  signal: AbortSignal,
): Promise<void> {
  let startedAt: number | undefined;
  const result = signal.aborted
    ? interruptedResult(false)
    : await toolbox.run(call, {
        signal,
        approve: (need) => approvals.decide(call, need, signal),
        onStart: () => {
          journal.commit({ type: "tool_start", callId: call.id });
          startedAt = Date.now();
        },
        onOutput: (text) => emit({ type: "tool_output", callId: call.id, text }),
      });
  journal.record({ type: "tool_result", callId: call.id, result, durationMs: startedAt ? Date.now() - startedAt : 0 });
}
