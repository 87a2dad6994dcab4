import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MiB } from "../../shared/limits.ts";
import { fileError, IcodeError } from "../base/problem.ts";
import { findServer, type RunningServer } from "./control/client.ts";
import { givenFlags } from "./flags.ts";
import type { ServeOptions } from "./start.ts";
import { makeStateFolder } from "./state-folder.ts";

const MAX_LOG_BYTES = 1 * MiB;
const POLL_MS = 40;

/** Starts a server in a session of its own and waits for it. `started` is false if another got there first. */
export async function startDetached(
  options: ServeOptions,
  workdir: string,
): Promise<{ running: RunningServer; started: boolean }> {
  const log = openLog(makeStateFolder(process.env));
  const flags = [...givenFlags(options).flatMap(({ words }) => words), ...(options.restart ? ["--restart"] : [])];
  const args = [join(__dirname, "icode.cjs"), "serve", "--no-link", "--no-open", ...flags];
  const child = spawn(process.execPath, args, { cwd: workdir, detached: true, stdio: ["ignore", log.fd, log.fd] });
  closeSync(log.fd);
  let failed: boolean | undefined;
  child.on("error", () => (failed = true)).on("exit", (code) => (failed = code !== 0));
  for (;;) {
    const [ended, failure] = [failed !== undefined, failed];
    const running = failure ? undefined : await findServer(process.env);
    if (running && (ended || running.facts.pid === child.pid)) return { running, started: !ended };
    if (ended) throw whyNot(log.path, log.startBytes);
    await sleep(POLL_MS);
  }
}

function openLog(folder: string): { path: string; fd: number; startBytes: number } {
  const path = join(folder, "server.log");
  try {
    const bytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (bytes > MAX_LOG_BYTES) renameSync(path, join(folder, "server.1.log"));
    return { path, fd: openSync(path, "a", 0o600), startBytes: bytes > MAX_LOG_BYTES ? 0 : bytes };
  } catch (error) {
    throw fileError(`write the server's log ${path}`, error);
  }
}

function whyNot(path: string, startBytes: number): IcodeError {
  const said = /^error: (.*)/ms.exec(readFileSync(path).subarray(startBytes).toString())?.[1]?.trim();
  return new IcodeError("not_started", said ?? `The server ended as it started. See ${path}.`);
}
