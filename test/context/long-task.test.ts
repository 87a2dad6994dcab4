import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { drive } from "../agent/harness.ts";
import { TASK, taskFiles, withFaults, worker } from "./long-task.ts";
import { prose, small } from "./support.ts";

const STEPS = 2000;

test.each([
  ["chat_completions", 1],
  ["responses", 2],
  ["anthropic", 3],
] as const)(
  "a 2,000-step task finishes in a small window, through faults: %s",
  { timeout: 240_000 },
  async (api, seed) => {
    const { step, met } = withFaults(worker(STEPS), seed);
    await using box = await small({
      api,
      model: step,
      files: { ...taskFiles(STEPS), "AGENTS.md": prose(7000, "a") },
      profile: { http_read_timeout: 0.4 },
    });
    box.model.configure({ forgets: true, tokenScale: 0.7 + seed * 0.2 });
    let finish: (entry) => void;
    const ended = new Promise((resolve) => {
      finish = resolve;
    });
    const core = await drive(box, { approval: "bypass" }, ({ activity, entry }, send) => {
      if (activity?.kind === "retry") send({ type: "continue" });
      if (entry?.type === "turn_end") finish(entry);
    });
    core.prompt(TASK);
    const end = await ended;
    expect([end.problem, end.outcome]).toEqual([undefined, "done"]);

    expect(Object.keys(met).sort()).toEqual(["429", "500", "cut", "overflow", "reset", "stall"]);
    expect(box.model.refusals).toEqual([]);
    expect(box.model.overflows).toHaveLength(0);
    const results = core.entries("tool_result").map(({ result }) => result);
    expect(results.filter(({ status }) => status !== "ok")).toEqual([]);
    const read = results.flatMap(({ text }) => /\|step (\d+)/.exec(text)?.[1] ?? []).map(Number);
    expect(read).toEqual(Array.from({ length: STEPS }, (_, i) => i + 1));
    expect(core.entries("tool_start")).toHaveLength(STEPS + readdirSync(box.path("out")).length);
    expect(box.model.requests.at(-1).userTexts.join()).toContain(TASK);
    const compactions = core.entries("compaction");
    expect(compactions.some(({ lastWords }) => lastWords)).toBe(true);
    expect(compactions.length).toBeLessThan(STEPS / 15);
  },
);
