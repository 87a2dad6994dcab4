import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "../../base/home.ts";
import { claimFolder } from "../../base/lock.ts";
import { IcodeError } from "../../base/problem.ts";
import { inStateFolder, makeStateFolder } from "../state-folder.ts";
import { findServer, type RunningServer } from "./client.ts";

// Time for another server to finish starting or stopping.
const PATIENCE_MS = 30_000;

/** Gives the running server. If there is none, the state folder is this process's alone until it exits. */
export async function findOrClaim(env: Env): Promise<RunningServer | undefined> {
  const folder = makeStateFolder(env);
  for (const deadline = Date.now() + PATIENCE_MS; ; ) {
    const server = await findServer(env);
    if (server) return server;
    const claim = inStateFolder(folder, () => claimFolder(folder));
    if ("release" in claim) {
      process.once("exit", claim.release);
      return undefined;
    }
    if (Date.now() > deadline) {
      const message = `Process ${claim.holder} holds ${folder} but does not answer. If it is an icode server, end it; if not, delete its lock file there.`;
      throw new IcodeError("server_stuck", message);
    }
    // Two that claim at the same moment both step back, so they must not return together.
    await sleep(20 + Math.random() * 80);
  }
}
