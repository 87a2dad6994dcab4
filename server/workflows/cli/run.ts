import { errorCode, IcodeError } from "../../base/problem.ts";
import { Secrets } from "../../base/secrets.ts";
import { resolveWorkdir } from "../../base/workdir.ts";
import { stopSignal } from "../../run/main.ts";
import { readPrompt } from "../../run/prompt.ts";
import { findWorkflow } from "../discovery.ts";
import { alreadyCompleted, type Host, type Launch, launch, sourceOf } from "../launch.ts";
import { openLibrary } from "../library.ts";
import { Lifecycle } from "../lifecycle.ts";
import { readSource } from "../source.ts";
import { Story } from "../story.ts";
import { type OutputFlags, WorkflowOutput } from "./output.ts";

export interface RunFlags extends OutputFlags {
  trust?: boolean;
  approval?: "bypass";
  timeout?: number;
}

type Plan = Pick<Launch, "cwd" | "source" | "session" | "run" | "trusts">;

/** `icode workflow run`. Resolves with the exit code. */
export function runWorkflow(
  id: string,
  flags: RunFlags & { input?: string; session?: string; workdir?: string; model?: string },
): Promise<number> {
  return execute(flags, async ({ env }, signal) => {
    const session = flags.session === undefined ? undefined : (await openLibrary(env)).session(flags.session);
    const cwd = resolveWorkdir(session?.cwd ?? flags.workdir);
    const source = await (session ? sourceOf(env, session, id) : readSource(findWorkflow(env, cwd, id)));
    const input = flags.input === "-" ? await readPrompt("-", cwd, signal) : (flags.input ?? "");
    return { cwd, source, session, run: { input, model: flags.model }, trusts: flags.trust === true };
  });
}

/** `icode workflow resume`. `confirm` gives undefined if there is nobody to ask. */
export function resumeWorkflow(
  runId: string,
  flags: RunFlags & { acceptChanges?: boolean },
  confirm: (question: string) => Promise<boolean | undefined>,
): Promise<number> {
  return execute(flags, async ({ env }) => {
    const { session, record } = (await openLibrary(env)).findRun(runId);
    const story = new Story(record.events());
    if (story.ending?.outcome === "completed") throw alreadyCompleted();
    const source = await sourceOf(env, session);
    if (story.sourceHash && story.sourceHash !== source.hash && !flags.acceptChanges) {
      const change = `${source.path} has changed since this run. Finished nodes would keep their results from the old code.`;
      if (!(await confirm(`${change} Resume anyway?`))) {
        const next = "Add --accept-changes to resume anyway, and --trust if the new code is not trusted yet.";
        throw new IcodeError("source_changed", `${change} ${next}`);
      }
    }
    return { cwd: resolveWorkdir(session.cwd), source, session, run: record, trusts: flags.trust === true };
  });
}

async function execute(flags: RunFlags, plan: (host: Host, signal: AbortSignal) => Promise<Plan>): Promise<number> {
  const host = { env: process.env, secrets: new Secrets() };
  const output = new WorkflowOutput(flags);
  const lifecycle = new Lifecycle(host, (problem) => output.warn(problem));
  const signal = stopSignal(flags.timeout);
  const isLate = (): boolean => errorCode(signal.reason) === "run_timeout";
  const stopped = (): number => (isLate() ? 124 : 130);
  try {
    const launched = await launch({
      ...{ ...host, ...(await plan(host, signal)), signal, lifecycle, approval: flags.approval ?? "unattended" },
      tell: (event) => output.apply(event),
      hearAgent: (task, event) => output.hearAgent(task, event),
    });
    output.introduce(launched);
    const cancel = (): void => launched.run.cancel(isLate() ? "deadline_exceeded" : "interrupted");
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    const ending = await launched.finish();
    output.conclude(launched, ending);
    return ending.outcome === "completed" ? 0 : ending.outcome === "cancelled" ? stopped() : 1;
  } catch (error) {
    const late = new IcodeError("run_timeout", "The time was up before the workflow had loaded. Raise --timeout.");
    output.refuse(isLate() ? late : signal.aborted ? signal.reason : error);
    return signal.aborted ? stopped() : 1;
  } finally {
    await lifecycle.close();
  }
}
