import { readFileSync } from "node:fs";
import type { Server } from "../support/server.ts";
import { attach, type SocketViewer } from "../support/viewer.ts";
import { settle, size } from "./viewer.ts";

/** The owner at a terminal whose TUI has finished starting. */
export async function settledOwner(link: string, terminal?: string): Promise<SocketViewer> {
  const owner = await attach(link, { size, terminal });
  await settle(owner, 1000);
  return owner;
}

/** The most that the server's own process has held. */
export function peakMiB(server: Server): number {
  const status = readFileSync(`/proc/${server.process.child.pid}/status`, "utf8");
  return Number(/^VmHWM:\s+(\d+)/m.exec(status)?.[1]) / 1024;
}
