import { openCore } from "../agent/core.ts";
import type { AgentEvent, Core, CoreOptions } from "../agent/protocol.ts";
import { IcodeError, type Problem, toProblem } from "../base/problem.ts";
import { Secrets } from "../base/secrets.ts";
import { tuneForSmallSteps } from "../base/v8-flags.ts";
import { type OutputFlags, RunOutput } from "./output.ts";

export interface RunOptions extends OutputFlags, Pick<CoreOptions, "workdir" | "session" | "agent" | "model"> {
  /** Unset: read from `task`, or from standard input. */
  prompt?: string;
  task?: string;
  approval?: "bypass";
  timeout?: number;
  maxTurns?: number;
}

const exitCodes: Record<string, number> = { run_timeout: 124, interrupted: 130 };

/** `icode run`: one prompt, no questions. Resolves with the exit code. */
export async function runHeadless(options: RunOptions): Promise<number> {
  const output = new RunOutput(options);
  const stop = stopSignal(options.timeout);
  let core: Core | undefined;
  let cwd = "";
  let settle: ((problem: Problem | undefined) => void) | undefined;
  const onEvent = (event: AgentEvent): void => {
    output.apply(event);
    if (event.type === "entry" && event.entry.type === "tool_result") tuneForSmallSteps();
    else if (event.type === "opened") cwd = event.session.cwd;
    else if (event.type === "returned") settle?.(event.problem);
    else if (event.type === "entry" && event.entry.type === "turn_end") settle?.(event.entry.problem);
  };

  let problem: Problem | undefined;
  try {
    const { workdir, session, agent, model, maxTurns: maxSteps, approval = "unattended" } = options;
    const choices = { workdir, session, agent, model, maxSteps, approval } as const;
    core = await openCore({ ...choices, frontEnd: "cli", env: process.env, secrets: new Secrets() }, onEvent);
    const text = options.prompt ?? (await (await import("./prompt.ts")).readPrompt(options.task, cwd, stop));
    stop.throwIfAborted();
    problem = await new Promise((resolve, reject) => {
      settle = resolve;
      stop.addEventListener("abort", reject);
      core?.send({ type: "prompt", text });
    });
  } catch (error) {
    problem = toProblem(stop.aborted ? stop.reason : error);
  }
  await core?.close();

  if (problem) output.fail(problem);
  else output.succeed();
  return problem ? (exitCodes[problem.code] ?? 1) : 0;
}

/** Aborts at the timeout, on a signal, or when nobody reads the output any more. */
export function stopSignal(timeoutSeconds: number | undefined): AbortSignal {
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(new IcodeError("interrupted", "The run was interrupted."));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, interrupt);
  process.stdout.on("error", interrupt);
  if (timeoutSeconds) {
    const message = `The run was stopped after ${timeoutSeconds} s. Continue the session with -s, or raise --timeout.`;
    setTimeout(() => controller.abort(new IcodeError("run_timeout", message)), timeoutSeconds * 1000).unref();
  }
  return controller.signal;
}
