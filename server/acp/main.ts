import { IcodeError, toProblem } from "../base/problem.ts";
import { printProblem } from "../base/report.ts";
import { resolveWorkdir } from "../base/workdir.ts";
import { stopSignal } from "../run/main.ts";
import { serve } from "./methods.ts";
import { type AcpFlags, Sessions } from "./sessions.ts";
import { Wire } from "./wire.ts";

/** `icode acp`: serves one editor until it closes standard input. Resolves with the exit code. */
export async function runAcp(flags: AcpFlags): Promise<number> {
  const workdir = flags.workdir && resolveWorkdir(flags.workdir);
  if (process.stdin.isTTY) process.stderr.write("This command is for an editor to start. Ctrl+C ends it.\n");
  const stop = stopSignal(undefined);
  const wire = new Wire();
  const sessions = new Sessions({ ...flags, workdir });
  const connection = serve(sessions, wire);
  stop.addEventListener("abort", () => connection.close());
  await connection.closed;
  await sessions.closeAll();
  const { reason } = connection.signal;
  if (reason instanceof IcodeError) printProblem("error", toProblem(reason));
  await wire.end();
  return reason instanceof IcodeError ? 1 : 0;
}
