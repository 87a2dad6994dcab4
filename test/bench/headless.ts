import { once } from "node:events";
import type { SeenRequest, Step } from "../model/index.ts";
import { cpuSeconds, rssMiB } from "./processes.ts";
import type { Sample } from "./results.ts";
import { notes, playTurns, readNotes, SHORT_REPLY, shortReply } from "./scripts.ts";
import { median } from "./stats.ts";
import type { Agent } from "./subject.ts";

async function run(agent: Agent, prompt: string, step: Step): Promise<{ sample: Sample; turns: SeenRequest[] }> {
  const turns = playTurns(agent.box.model, step);
  const [cpuBefore, startedAt] = [cpuSeconds(), performance.now()];
  // Its stdin is /dev/null, because some agents wait for a pipe to end.
  const command = ["sh", "-c", 'exec "$@" </dev/null', "sh", agent.bin] as const;
  const { child, output, waitFor } = agent.box.spawn(agent.headless?.(prompt) ?? [], { command });
  let runMemory = 0;
  const sampler = setInterval(() => {
    runMemory = Math.max(runMemory, rssMiB());
  }, 10);
  const [code] = await once(child, "exit", { signal: AbortSignal.timeout(90_000) }).finally(() =>
    clearInterval(sampler),
  );
  const sample = { runWall: performance.now() - startedAt, runCpu: cpuSeconds() - cpuBefore, runMemory };
  if (code !== 0) throw new Error(`It exited with ${code}\n${output.stderr.slice(-2000)}`);
  await waitFor(SHORT_REPLY, 1000);
  return { sample, turns };
}

export async function onePrompt(agent: Agent): Promise<Sample> {
  const { sample, turns } = await run(agent, "say hi", shortReply);
  const [first] = turns;
  if (!first) throw new Error("No request offered tools.");
  return { ...sample, request: Buffer.byteLength(first.raw) / 1000, tools: first.tools.length };
}

/** A step lasts from the end of a reply that calls a tool to the arrival of the request that carries its result. */
export async function toolLoop(agent: Agent): Promise<Sample> {
  const { turns } = await run(agent, "read the notes", readNotes(agent.box.project));
  const steps = notes.map(({ token }, i) => {
    const [asked, answered] = [turns[i]?.answeredAt, turns[i + 1]];
    if (!asked || !answered?.raw.includes(token)) throw new Error(`Step ${i + 1} did not return its file.`);
    return answered.arrivedAt - asked;
  });
  return { step: median(steps) };
}
