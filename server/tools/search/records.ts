import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Env } from "../../base/home.ts";

const MAX_ERROR_CHARS = 2000;

export interface RecordSource {
  cwd: string;
  env: Env;
  signal: AbortSignal;
  timeoutMs: number;
  separator: "\n" | "\0";
}

export interface Ending {
  /** Null if the program was stopped: by `take`, or at the timeout. */
  code: number | null;
  errors: string;
}

/** Runs a program and hands `take` each record that it prints, until `take` returns false. */
export async function readRecords(
  file: string,
  args: readonly string[],
  { cwd, env, signal, timeoutMs, separator }: RecordSource,
  take: (record: string) => boolean,
): Promise<Ending> {
  const child = spawn(file, args, { cwd, env, signal, killSignal: "SIGKILL", stdio: ["ignore", "pipe", "pipe"] });
  const stop = (): void => {
    child.kill("SIGKILL");
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const timer = setTimeout(stop, timeoutMs);
  let errors = "";
  let held = "";
  let wanted = true;
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    errors = (errors + text).slice(0, MAX_ERROR_CHARS);
  });
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    const records = text.split(separator);
    records[0] = held + records[0];
    held = records.pop() ?? "";
    wanted &&= records.every((record) => take(record));
    if (!wanted) stop();
  });
  await once(child, "close").finally(() => clearTimeout(timer));
  return { code: wanted ? child.exitCode : null, errors: errors.trim() };
}
