import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "../support/terminal.ts";
import { cpuSeconds, rssMiB } from "./processes.ts";
import type { Sample } from "./results.ts";
import type { Agent } from "./subject.ts";
import { endOfReply, firstEcho, keyDelays, settle, startInPty, startReply } from "./viewer.ts";

export async function openSettled(agent: Agent, settleMs: number): Promise<App> {
  const { app } = await startInPty(agent);
  await settle(app, settleMs);
  return app;
}

export async function launch(agent: Agent): Promise<Sample> {
  const { app, startedAt } = await startInPty(agent);
  const launch = (await firstEcho(app)) - startedAt;
  await sleep(500);
  return { launch };
}

export async function streamReply(agent: Agent, app: App): Promise<Sample> {
  const request = await startReply(agent, app);
  const before = { cpu: cpuSeconds(), length: app.output.length, at: performance.now() };
  // The refreshes of a 60 Hz display at which some letters changed, which a spinner or a clock does not cause.
  const frames = new Set<number>();
  let letters = "";
  const endedAt = await endOfReply(app, (text) => {
    const now = text.replace(/[^a-z]/g, "");
    if (now !== letters) frames.add(Math.floor((performance.now() * 60) / 1000));
    letters = now;
  });
  return {
    streamCpu: cpuSeconds() - before.cpu,
    streamBytes: Buffer.byteLength(app.output.slice(before.length)) / 1000,
    frames: (frames.size * 1000) / (endedAt - before.at),
    lastDelta: endedAt - (request.answeredAt ?? Number.NaN),
  };
}

export async function idleThenStream(agent: Agent, settleMs: number): Promise<Sample> {
  const app = await openSettled(agent, 2 * settleMs);
  await sleep(1000); // Emptying the input box is not idling.
  const before = { cpu: cpuSeconds(), at: performance.now() };
  await sleep(2 * settleMs);
  const idleCpu = ((cpuSeconds() - before.cpu) * 1000 * 100) / (performance.now() - before.at);
  return { idleCpu, idleMemory: rssMiB(), ...(await streamReply(agent, app)) };
}

/** Keys go out on a schedule, whether or not earlier ones were drawn, so that stalls count in full. */
export async function typeWhileStreaming(agent: Agent, settleMs: number): Promise<Sample> {
  const app = await openSettled(agent, settleMs);
  await startReply(agent, app);
  return { typing: await keyDelays(app) };
}
