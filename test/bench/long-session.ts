import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LAST_WORDS, longLog } from "./long-log.ts";
import type { Sample } from "./results.ts";
import { type Agent, setUpAgent } from "./subject.ts";
import { shownAt, size, startInPty } from "./viewer.ts";

/** An icode that resumes a session of this many messages. */
export async function withSession(name: string, messages: number): Promise<Agent> {
  const agent = await setUpAgent("icode");
  const { box } = agent;
  const { stdout, stderr } = await box.run(["run", "--json", "hello"], { command: [agent.bin] });
  const file = readdirSync(box.icodeHome, { recursive: true, encoding: "utf8" }).find((path) =>
    path.endsWith(".jsonl"),
  );
  if (!file) throw new Error(`icode run left no session log\n${stderr}`);
  const path = join(box.icodeHome, file);
  const log = longLog(path, messages);
  return { ...agent, name, tui: ["--session", JSON.parse(stdout).session_id], reset: () => writeFileSync(path, log) };
}

export async function resumeAndResize(agent: Agent): Promise<Sample> {
  const { app, startedAt } = await startInPty(agent);
  const resume = (await shownAt(app, (text) => text.includes(LAST_WORDS))) - startedAt;
  await sleep(1000);
  const resize: number[] = [];
  // Each width is new, so that no cached layout can answer.
  for (let i = 1; i <= 10; i++) {
    const sentAt = performance.now();
    app.resize(size.cols - 3 * i, size.rows);
    const [arrivedAt] = await once(app.screen.changes, "change", { signal: AbortSignal.timeout(30_000) });
    resize.push(arrivedAt - sentAt);
    await sleep(100);
  }
  return { resume, resize };
}
