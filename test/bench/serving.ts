import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as sleep } from "node:timers/promises";
import { constants, deflateRawSync } from "node:zlib";
import { WebSocket } from "ws";
import { Screen } from "../support/screen.ts";
import { END_MARKER } from "./markdown.ts";
import { rssMiB, stopStarted } from "./processes.ts";
import type { Sample } from "./results.ts";
import { type ServerAdapter, TOKEN } from "./servers.ts";
import { ROUND_TRIP_MS, slowLink } from "./slow-link.ts";
import { median } from "./stats.ts";
import type { Agent } from "./subject.ts";
import { openSettled } from "./tui.ts";
import { endOfReply, PROBE, settle, shownAt, size, startReply, type Viewer } from "./viewer.ts";

/** An installed web terminal. */
export interface Server extends ServerAdapter {
  name: string;
  folder: string;
  /** The PATH that it runs with. */
  path: string | undefined;
}

interface SocketViewer extends Viewer {
  socket: WebSocket;
  openedAt: number;
  wireBytes(): number;
}

// The network namespace is private, so any port is free.
let nextPort = 7800;

/** Starts a server on an agent, and resolves once it has answered and had a second to finish starting. */
export async function serve(server: Server, agent: Agent): Promise<{ port: number; pid: number }> {
  const { box } = agent;
  const [port, program] = [nextPort++, join(box.root, "agent.sh")];
  const script = `#!/bin/sh\nstty -echo\nPATH='${box.env.PATH}' exec '${agent.bin}' ${agent.tui.join(" ")}\n`;
  writeFileSync(program, script, { mode: 0o755 });
  // icode would bring back the last trial's terminal, with its key still in the draft.
  rmSync(join(box.icodeHome, "serve"), { recursive: true, force: true });
  const command = server.command(server.folder, String(port), program);
  const { child, output } = box.spawn([], { command, env: { PATH: server.path, ICODE_SERVE_TOKEN: TOKEN } });
  for (let i = 0; i < 400 && child.pid && child.exitCode === null; i++) {
    const answered = await fetch(`http://127.0.0.1:${port}/`, { method: "HEAD" }).catch(() => false);
    await sleep(answered ? 1000 : 50);
    if (answered) return { port, pid: child.pid };
  }
  throw new Error(`${server.name} did not start\n${output.stderr}`);
}

/** A browser compresses every message, at once. ws would pass each through other threads, and charge the server for that. */
function compressAtOnce(socket: WebSocket): void {
  const extension = Reflect.get(socket, "_extensions")["permessage-deflate"];
  if (!extension) return;
  extension._threshold = 0;
  extension.compress = (data: string | Buffer, _: boolean, done: (error: null, compressed: Buffer) => void): void =>
    done(
      null,
      deflateRawSync(data, { finishFlush: constants.Z_SYNC_FLUSH, memLevel: 1, windowBits: 9 }).subarray(0, -4),
    );
}

/** Attaches without a browser. Like one, it offers compression. */
async function attach(server: Server, port: number): Promise<SocketViewer> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/${server.socketPath}`, server.protocol);
  socket.on("open", () => compressAtOnce(socket));
  const screen = new Screen(size, (answer) => server.answersQueries && type(answer));
  const decoder = new StringDecoder();
  const type = server.speak(socket, size, (output) => screen.write(decoder.write(output)));
  let tcp: Socket | undefined;
  socket.on("upgrade", (response) => {
    tcp = response.socket;
  });
  screen.exited = new Promise((resolve) => socket.on("close", resolve).on("error", resolve));
  await once(socket, "open");
  return { screen, type, socket, openedAt: performance.now(), wireBytes: () => tcp?.bytesRead ?? 0 };
}

export async function wireAndReattach(server: Server, agent: Agent, settleMs: number): Promise<Sample> {
  const { port } = await serve(server, agent);
  const viewer = await attach(server, port);
  await settle(viewer, settleMs);
  await startReply(agent, viewer);
  const before = viewer.wireBytes();
  await endOfReply(viewer);
  const wireBytes = (viewer.wireBytes() - before) / 1000;

  viewer.socket.terminate();
  using link = await slowLink(port);
  const again = await attach(server, link.port);
  const reattach = await again.screen.waitFor(END_MARKER, 10 * ROUND_TRIP_MS).then(
    () => (performance.now() - again.openedAt) / ROUND_TRIP_MS,
    () => "the screen is lost",
  );
  return { wireBytes, wireAgent: agent.name, reattach };
}

/** Types and erases a key, slowly enough that no frame has to wait for the one before it. */
async function echoTimes(viewer: Viewer): Promise<number[]> {
  const times: number[] = [];
  for (let i = 0; i < 120; i++) {
    await sleep(25);
    const typing = i % 2 === 0;
    const sentAt = performance.now();
    viewer.type(typing ? PROBE : "\x7f");
    times.push((await shownAt(viewer, (text) => text.includes(PROBE) === typing)) - sentAt);
  }
  return times.slice(20);
}

/** Every server runs icode's TUI here, and the same TUI in a bare pty is subtracted. */
export async function addedDelay(server: Server, icode: Agent): Promise<Sample> {
  const direct = await echoTimes(await openSettled(icode, 500));
  await stopStarted();
  const { port, pid } = await serve(server, icode);
  const viewer = await attach(server, port);
  await settle(viewer, 500);
  const servedEcho = await echoTimes(viewer);
  return { servedEcho, addedDelay: median(servedEcho) - median(direct), serverMemory: rssMiB([pid]) };
}
