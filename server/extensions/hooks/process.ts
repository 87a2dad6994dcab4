import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { KiB, MiB } from "../../../shared/limits.ts";
import { unlessAborted } from "../../base/abort.ts";
import { configHome, type Env } from "../../base/home.ts";
import { errorText, IcodeError } from "../../base/problem.ts";
import type { Secrets } from "../../base/secrets.ts";
import { readConfigText } from "../../config/config-file.ts";
import { exitCodeOf, launch } from "../../tools/shell/launch.ts";
import { ProcessGroup } from "../../tools/shell/process-groups.ts";
import { guard } from "../../tools/shell/warden.ts";
import { requireOwnCode } from "../launchers.ts";
import { withoutShell } from "../runtimes.ts";
import { argvOf, surroundingsOf } from "./command.ts";
import type { Hook } from "./file.ts";
import type { Payload } from "./match.ts";

const KEPT_OUTPUT = 256 * KiB;
// For the last of the output, which something that the hook left running may hold back.
const DRAIN_MS = 100;

export interface Job {
  hook: Hook;
  payload: Payload;
  /** The payload as the hook reads it. */
  json: string;
  env: Env;
  secrets: Secrets;
  /** The end of what it has printed. */
  output: string;
}

const failed = (why: string): IcodeError => new IcodeError("hook_failed", why);

/** Resolves with what the hook wrote as its result. The message of a failure completes "The hook …". */
export async function runHook(job: Job, signal: AbortSignal): Promise<string> {
  const { hook, payload, json, env, secrets } = job;
  signal.throwIfAborted();
  const folder = mkdtempSync(join(tmpdir(), "icode-hook-"));
  const files = {
    ICODE_HOOK_PAYLOAD_FILE: join(folder, "payload.json"),
    ICODE_HOOK_RESULT: join(folder, "result.json"),
  };
  let isHandedOver = false;
  try {
    writeFileSync(files.ICODE_HOOK_PAYLOAD_FILE, json);
    const around = surroundingsOf(hook, payload, secrets.strip(env));
    if (!existsSync(around.workdir)) throw failed(`could not start: ${around.workdir} does not exist`);
    if (hook.source.origin === "global")
      requireOwnCode("", argvOf(hook, env), around.workdir, { cwd: payload.cwd, env });
    const place = { workdir: around.workdir, env: { ...around.env, ...files } };
    if (hook.detaches) {
      await detach(job, place, folder);
      isHandedOver = true;
      return "";
    }
    await watch(job, place, signal);
    return hook.mode === "blocking" ? readResult(files.ICODE_HOOK_RESULT) : "";
  } finally {
    if (!isHandedOver) rmSync(folder, { recursive: true, force: true });
  }
}

type Place = ReturnType<typeof surroundingsOf>;

function readResult(path: string): string {
  try {
    return existsSync(path) ? readConfigText(path) : "";
  } catch (error) {
    throw failed(`wrote a result that cannot be used: ${errorText(error)}`);
  }
}

/** Nothing that the hook started is left once this has settled. */
async function watch(job: Job, place: Place, signal: AbortSignal): Promise<void> {
  const { hook, env, secrets } = job;
  const { child, pid } = await launch({ ...place, ...withoutShell(argvOf(hook, env)) });
  guard(pid, true);
  const closed = once(child, "close").catch(() => {});
  const masking = secrets.maskStream();
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      job.output = (job.output + masking.push(text)).slice(-KEPT_OUTPUT);
    });
  }
  const late = new AbortController();
  const tooSlow = failed(`did not finish within ${hook.timeoutSeconds} s`);
  const timer = setTimeout(() => late.abort(tooSlow), hook.timeoutSeconds * 1000);
  try {
    const code = await unlessAborted(exitCodeOf(child), AbortSignal.any([signal, late.signal]));
    await unlessAborted(closed, AbortSignal.timeout(DRAIN_MS)).catch(() => {});
    if (code !== 0) throw failed(`exited with ${code}`);
  } finally {
    clearTimeout(timer);
    await new ProcessGroup(pid).stop();
    guard(pid, false);
    for (const stream of child.stdio) stream?.destroy();
    job.output += masking.end();
  }
}

/** It outlives icode, so it clears away its own files. */
async function detach({ hook, env }: Job, { workdir, env: own }: Place, folder: string): Promise<void> {
  const logs = join(configHome(env), "hooks", "logs");
  mkdirSync(logs, { recursive: true, mode: 0o700 });
  const path = join(logs, `${hook.id}.log`);
  if (existsSync(path) && statSync(path).size > MiB) truncateSync(path);
  const log = openSync(path, "a", 0o600);
  try {
    const args = ["-c", '"$@"; rm -rf -- "$0"', folder, ...argvOf(hook, env)];
    const child = spawn("/bin/sh", args, { cwd: workdir, env: own, detached: true, stdio: ["ignore", log, log] });
    await once(child, "spawn");
    child.unref();
  } finally {
    closeSync(log);
  }
}
