import type { AgentEvent } from "../../agent/protocol.ts";
import { printable, printableLine } from "../../base/printable.ts";
import { type Problem, toProblem } from "../../base/problem.ts";
import { printProblem, problemLines } from "../../base/report.ts";
import { printJson } from "../../run/output.ts";
import { duration, Progress } from "../../run/progress.ts";
import { shortId } from "../../sessions/store.ts";
import type { Ending, RunEvent } from "../events.ts";
import { BadWorkflow } from "../failure.ts";
import type { At } from "../graph/graph.ts";
import type { Launched } from "../launch.ts";
import type { Task } from "../run.ts";

export interface OutputFlags {
  json?: boolean;
  quiet?: boolean;
}

const nameOf = ({ node, iteration }: At): string => (iteration > 1 ? `${node} #${iteration}` : node);

/** Everything that `icode workflow run` prints. Standard output gets the outputs alone. */
export class WorkflowOutput {
  readonly #flags: OutputFlags;
  readonly #startedMs = new Map<string, number>();
  readonly #agents = new WeakMap<Task, Progress>();
  /** By message, since every agent node finds the same faults in the user's files. */
  readonly #warnings = new Map<string, Problem>();

  constructor(flags: OutputFlags) {
    this.#flags = flags;
  }

  introduce({ session, record, past, config }: Launched): void {
    const run = `${past.length ? "resuming " : ""}run ${shortId(record.id)}`;
    this.#line(`• ${session.title} · session ${shortId(session.id)} · ${run} · ${session.cwd}`);
    for (const problem of config.warnings) this.warn(problem);
  }

  apply(event: RunEvent): void {
    if (!("iteration" in event) || event.node.startsWith("join:")) return;
    const name = nameOf(event);
    if (event.type === "started") {
      this.#startedMs.set(name, event.at);
      this.#line(`→ ${name}`);
    } else if (event.type === "finished")
      this.#line(`✓ ${name} (${duration(event.at - (this.#startedMs.get(name) ?? event.at))})`);
    else if (event.type === "failed")
      this.#line(event.next === "retrying" ? `↻ ${name}: ${event.problem.message}` : `✗ ${name}`);
    else if (event.type === "skipped") this.#line(`- ${name} skipped`);
    else if (event.type === "progress") this.#line(`  ${name}: ${event.text}`);
  }

  hearAgent(task: Task, event: AgentEvent): void {
    if (event.type === "warning") this.warn(event.problem);
    else if (event.type === "entry" && event.entry.type === "tool_result" && event.entry.result.status === "declined")
      this.warn({ code: "call_refused", message: `${nameOf(task)}: ${event.entry.result.text}` });
    else if (event.type !== "session" && event.type !== "opened") {
      const progress = this.#agents.get(task) ?? new Progress((line) => this.#line(`  ${nameOf(task)}: ${line}`));
      this.#agents.set(task, progress);
      progress.apply(event);
    }
  }

  conclude({ session, record }: Launched, { outcome, reason, node, problem, outputs }: Ending): void {
    const elapsedMs = process.uptime() * 1000;
    const stopped = reason === "deadline_exceeded" ? "The run was stopped at its timeout." : "The run was interrupted.";
    const error = outcome === "cancelled" ? { code: outcome, message: stopped } : problem;
    if (this.#flags.json) {
      printJson(process.stdout, {
        ...{ session_id: session.id, run_id: record.id, outcome, reason: reason ?? null, node_id: node ?? null },
        error: error?.message ?? null,
        duration: Math.round(elapsedMs) / 1000,
        diagnostics: [...this.#warnings.values()],
        outputs: outputs.map(({ nodeId, activationId, value }) => ({
          ...{ node_id: nodeId, activation_id: activationId },
          ...{ text: value.text, data: value.data ?? null },
        })),
      });
      return;
    }
    const text = outputs.map(({ value }) => (value.text.endsWith("\n") ? value.text : `${value.text}\n`)).join("\n");
    process.stdout.write(process.stdout.isTTY ? printable(text) : text);
    this.#line(`• ${duration(elapsedMs)} · ${outcome} · session ${shortId(session.id)}`);
    if (error)
      process.stderr.write(`${problemLines("error", error)}To carry on: icode workflow resume ${shortId(record.id)}\n`);
  }

  /** The run never started. */
  refuse(error: unknown): void {
    const problem = toProblem(error);
    if (!this.#flags.json) printProblem("error", problem);
    else {
      const diagnostics = error instanceof BadWorkflow ? error.diagnostics : [];
      printJson(process.stderr, { error: problem.message, code: problem.code, detail: problem.detail, diagnostics });
    }
  }

  warn(problem: Problem): void {
    if (!this.#warnings.has(problem.message) && !this.#flags.json) printProblem("warning", problem);
    this.#warnings.set(problem.message, problem);
  }

  #line(text: string): void {
    if (!this.#flags.json && !this.#flags.quiet) process.stderr.write(`${printableLine(text)}\n`);
  }
}
