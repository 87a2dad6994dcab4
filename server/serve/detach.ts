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
  // The shell exits at once, so the server is nobody's descendant: it can outlive the very terminal that started it.
  const launcher = spawn("/bin/sh", ["-c", '"$@" >&2 & echo $!', "sh", process.execPath, ...args], {
    cwd: workdir,
    detached: true,
    // The server holds the last pipe without knowing, so that closes when it ends.
    stdio: ["ignore", "pipe", log.fd, "pipe"],
  });
  closeSync(log.fd);
  let [pid, ended] = ["", false];
  launcher.stdout?.on("data", (data) => (pid += data));
  launcher.on("error", () => (ended = true)).on("close", () => (ended = true));
  while (!ended) {
    const running = await findServer(process.env);
    if (running && running.facts.pid === Number(pid)) return { running, started: true };
    await sleep(POLL_MS);
  }
  const error = /^error: (.*)/ms.exec(readFileSync(log.path).subarray(log.startBytes).toString())?.[1]?.trim();
  const running = error ? undefined : await findServer(process.env);
  if (running) return { running, started: false };
  throw new IcodeError("not_started", error ?? `The server ended as it started. See ${log.path}.`);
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
