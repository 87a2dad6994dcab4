import { existsSync } from "node:fs";
import type { ApprovalMode } from "../agent/approval/protocol.ts";
import { openCore } from "../agent/core.ts";
import type { AgentEvent } from "../agent/protocol.ts";
import { mayPass } from "../agent/transient.ts";
import { attempt, type Problem } from "../base/problem.ts";
import { readProject } from "../config/trust.ts";
import { Tally } from "../run/tally.ts";
import { SessionStore } from "../sessions/store.ts";
import type { Surroundings } from "../tools/shell/node-child.ts";
import type { Value } from "./api.d.ts";
import type { Attendant, Line } from "./attendant.ts";
import type { Binding } from "./bindings.ts";
import { Failure, timedOut } from "./failure.ts";
import type { NodeOf } from "./graph/graph.ts";
import type { Task } from "./run.ts";
import { toValue } from "./values.ts";

export interface AgentSetting extends Surroundings {
  sessionId: string;
  /** Where the run's transcripts lie. */
  folder: string;
  /** How calls are approved if there is no attendant. */
  approval: ApprovalMode;
  attendant?: Attendant;
  /** Whether the project's hooks were in force when the run began. */
  isGuarded: boolean;
  hear(task: Task, event: AgentEvent): void;
}

/** One attempt of an agent node: a session of the core, started or carried on, until its turn ends. */
export async function runAgent(
  node: NodeOf<"agent">,
  binding: Binding,
  task: Task,
  setting: AgentSetting,
): Promise<Value> {
  const { cwd, env, secrets, sessionId, folder, attendant } = setting;
  const { transcript, signal } = task;
  // Each node reads the project afresh, so one could otherwise rid the next of its guards.
  if (setting.isGuarded && !attempt(() => readProject(env, cwd)?.trusted)) {
    const message = `"${node.id}" was not started: the project has changed, so its hooks are off. Run \`icode trust\` there.`;
    throw new Failure({ code: "untrusted_project", message }, "person");
  }
  const tally = new Tally();
  let past: { isStarted: boolean; isDone: boolean } = { isStarted: false, isDone: false };
  let line: Line | undefined;
  let settle: ((problem: Problem | undefined) => void) | undefined;
  const listen = (event: AgentEvent): void => {
    tally.apply(event);
    line?.hear(event);
    setting.hear(task, event);
    if (event.type === "opened") {
      for (const entry of event.entries) tally.apply({ type: "entry", entry });
      const last = event.entries.findLast(({ type }) => /^(prompt|reply|turn_end|compaction)$/.test(type));
      past = { isStarted: last !== undefined, isDone: last?.type === "turn_end" && last.outcome === "done" };
    } else if (event.type === "returned")
      settle?.(event.problem ?? { code: "prompt_refused", message: "Its prompt was not sent." });
    else if (event.type === "workdir_gone") settle?.({ code: event.type, message: `${cwd} is gone. Restore it.` });
    else if (event.type === "entry" && event.entry.type === "turn_end") {
      const { outcome, problem } = event.entry;
      settle?.(outcome === "done" ? undefined : (problem ?? { code: "interrupted", message: "It was interrupted." }));
    }
  };

  const isSaved = existsSync(new SessionStore(folder).logPath(transcript));
  const core = await openCore(
    {
      ...{ frontEnd: "workflow", env, secrets, workdir: cwd, agent: binding.agent.name, model: binding.model },
      ...(isSaved ? { session: transcript } : { recovery: { sessionId: transcript, queue: [], carryOn: false } }),
      approval: attendant?.approval ?? setting.approval,
      node: {
        name: node.id,
        sessionId,
        folder,
        instructions: node.instructionsSuffix,
        canAsk: attendant !== undefined,
      },
    },
    listen,
  );
  line = attendant?.connect(node.id, core);
  let timer: NodeJS.Timeout | undefined;
  let abandon = (): void => {};
  try {
    const problem = await new Promise<Problem | undefined>((resolve, reject) => {
      signal.throwIfAborted();
      // A run that was killed may have got its answer and not recorded it.
      if (past.isDone) return resolve(undefined);
      [settle, abandon] = [resolve, (): void => reject(signal.reason)];
      signal.addEventListener("abort", abandon);
      const seconds = node.timeoutSeconds;
      if (seconds) timer = setTimeout(() => reject(timedOut(node.id, seconds)), seconds * 1000);
      core.send(past.isStarted ? { type: "continue" } : { type: "prompt", text: task.input.text });
    });
    if (!problem) return toValue(tally.answer, `The reply of "${node.id}"`);
    const remedy = mayPass(problem) ? "retry" : "person";
    throw new Failure({ ...problem, message: `"${node.id}" failed. ${problem.message}` }, remedy);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abandon);
    await core.close();
    line?.close();
  }
}
