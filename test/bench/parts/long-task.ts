import { TASK, taskFiles, worker } from "../../context/long-task.ts";
import { sessionFiles, sideKind, small } from "../../context/support.ts";
import type { SeenRequest } from "../../model/index.ts";
import { median } from "../stats.ts";
import type { Measure } from "./index.ts";

// One step alone is noise, so each figure is the median of the steps around it.
const AROUND = 20;

async function round(steps: number): Promise<{ early: number; late: number; reused: number }> {
  const work = worker(steps + AROUND);
  const asked: SeenRequest[] = [];
  await using box = await small({
    files: taskFiles(steps + AROUND),
    model: (reply, request) => {
      if (!sideKind(request)) asked.push(request);
      return work(reply, request);
    },
  });
  box.model.configure({ forgets: true });
  const { code, stderr } = await box.run(["run", "-q", TASK]);
  if (code !== 0) throw new Error(stderr);

  // From one reply's end to the next request: the tool, the log and the encoding, without the server's own time.
  const gaps = asked.slice(1).map(({ arrivedAt }, i) => arrivedAt - (asked[i]?.answeredAt ?? 0));
  const near = (step: number): number => median(gaps.slice(step - AROUND, step + AROUND));
  const log = Object.entries(sessionFiles(box)).find(([path]) => path.endsWith("log.jsonl"))?.[1] ?? "";
  const order = [...log.matchAll(/^\{"id".{0,100}?"type":"(reply|compaction)"/gm)].map(([, type]) => type);
  const followsReply = order.flatMap((type, i) => (type === "reply" ? [order[i - 1] === "reply"] : []));
  const between = asked.filter((_, i) => followsReply[i]);
  const reused = (100 * between.filter(({ extendsLast }) => extendsLast).length) / between.length;
  return { early: near(20), late: near(steps), reused };
}

export const measure: Measure = async ({ quick, tiny }) => {
  const steps = tiny ? 200 : 2000;
  const rounds: Awaited<ReturnType<typeof round>>[] = [];
  for (let count = tiny ? 1 : quick ? 2 : 5; count > 0; count--) rounds.push(await round(steps));
  return [
    {
      measure: "requests between compactions that have all of the one before as their prefix, %",
      value: Math.min(...rounds.map(({ reused }) => reused)),
      atLeast: 100,
    },
    {
      measure: `time per step at step ${steps} in a 32,000-token window, ms`,
      value: median(rounds.map(({ late }) => late)),
      baseline: { name: "at step 20", value: median(rounds.map(({ early }) => early)) },
      atMost: 1.5,
    },
  ];
};
