import type { ToolCall } from "../models/conversation.ts";
import { argumentsOf } from "../tools/arguments.ts";
import type { ApprovalNeed, Verdict } from "../tools/policy/need.ts";
import type { ToolResult } from "../tools/result.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Addons, Finished, Passage } from "./addons.ts";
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

/** The addons see a call before the toolbox does, and see its result before the model does. */
async function runCall(call: ToolCall, siblings: ToolCall[], parts: CallParts, signal: AbortSignal): Promise<void> {
  const { scope, addons, changes } = parts;
  const { journal, toolbox, emit } = scope;
  const record = (result: ToolResult, durationMs = 0): void =>
    journal.record({ type: "tool_result", callId: call.id, result, durationMs });
  if (signal.aborted) return record(interruptedResult({ started: false }));

  const passage: Passage = { scope, signal, call, kind: toolbox.label(call).kind, notes: [] };
  await addons.beforeCall(passage);
  let startedAt: number | undefined;
  let edited: string | undefined;
  const result: ToolResult = passage.refusal
    ? refused(toolbox.fit(passage.refusal.text))
    : await toolbox.run(passage.call, {
        ...{ signal, siblings, callId: call.id },
        approve: (need) => approve(passage, need, parts),
        onStart: async () => {
          const { target } = toolbox.label(passage.call);
          if (passage.call !== call && target !== toolbox.label(call).target) edited = target;
          journal.commit({ type: "tool_start", callId: call.id, edited });
          await addons.tell({ type: "call_start", scope, call: passage.call, kind: passage.kind }, signal);
          startedAt = Date.now();
        },
        onError: (text) => {
          passage.error = text;
        },
        track: (writes, act) => changes.track(writes, act, signal, toolbox.label(passage.call).target),
        onOutput: (text) => emit({ type: "tool_output", callId: call.id, text }),
      });

  const finished: Finished = { ...passage, result, durationMs: startedAt && Date.now() - startedAt };
  await addons.afterCall(finished);
  const { text } = finished.result;
  const notes = finished.notes.length ? `\n\n${toolbox.fit(finished.notes.join("\n"))}` : "";
  record(
    { ...(edited && { edited }), ...finished.result, text: (text === result.text ? text : toolbox.fit(text)) + notes },
    finished.durationMs,
  );
}

/** Its card says who refused, since the user did not. */
function refused(text: string): ToolResult {
  return { status: "declined", text, view: { kind: "summary", summary: text.replace(/[:.]\s.*/s, "") } };
}

/** A command that the user has edited has not been past the addons yet. */
async function approve(passage: Passage, need: ApprovalNeed, { approvals, addons }: CallParts): Promise<Verdict> {
  const { call, scope, signal } = passage;
  const verdict = await approvals.decide({ call, need, scope }, signal);
  if (!verdict.approved || verdict.edited === undefined) return verdict;
  passage.call = { ...call, arguments: JSON.stringify({ ...argumentsOf(call), command: verdict.edited }) };
  await addons.beforeCall(passage);
  if (passage.refusal) return { approved: false, message: passage.refusal.text };
  return { approved: true, edited: String(argumentsOf(passage.call).command) };
}
