import { setTimeout as sleep } from "node:timers/promises";
import { says } from "../../model/index.ts";
import { sandbox } from "../../support/sandbox.ts";
import { median } from "../stats.ts";
import type { Measure } from "./index.ts";

const MODEL_DELAY_MS = 1000;

const source = (body: string) => `import { WorkflowBuilder } from "icode/workflows";
const w = new WorkflowBuilder("Benchmark");
const first = w.code("first", () => "say hi");
w.start(first);
${body}
export const workflow = w.build();`;
const chain = (count: number) =>
  source(`let last = first;
for (let i = 1; i < ${count}; i++) w.edge(last, (last = w.code("n" + i, (value) => value)));
w.output(last);`);
const fan = (count: number) =>
  source(
    `for (let i = 0; i < ${count}; i++) { const agent = w.agent("a" + i); w.edge(first, agent); w.output(agent); }`,
  );

export const measure: Measure = async ({ quick, tiny }) => {
  const [some, many, rounds] = tiny ? [100, 1000, 1] : [1000, 10_000, quick ? 3 : 5];
  const workflows = { one: chain(1), some: chain(some), many: chain(many), alone: fan(1), four: fan(4) };
  await using box = await sandbox({
    files: Object.fromEntries(Object.entries(workflows).map(([id, text]) => [`.icode/workflows/${id}.ts`, text])),
    model: (reply, request) => sleep(MODEL_DELAY_MS).then(() => says("Hi.")(reply, request)),
  });
  const samples = Object.fromEntries(Object.keys(workflows).map((id) => [id, [] as number[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [id, times] of Object.entries(samples)) {
      const startedAt = performance.now();
      const { code, stderr } = await box.run(["workflow", "run", id, "--trust", "--quiet"]);
      if (code !== 0) throw new Error(stderr);
      times.push(performance.now() - startedAt);
    }
  }
  const time = (id: string) => median(samples[id]);
  const each = (id: string, count: number) => (time(id) - time("one")) / (count - 1);
  const counted = (count: number) => count.toLocaleString("en");
  return [
    { measure: "workflow of one code node, start to exit, ms", value: time("one") },
    {
      measure: `each of ${counted(some)} code nodes in a row, beyond start-up, ms`,
      value: each("some", some),
      atMost: 1,
    },
    {
      measure: `each of ${counted(many)} code nodes in a row, ms`,
      value: each("many", many),
      baseline: { name: `of ${counted(some)}`, value: each("some", some) },
      atMost: 1.2,
    },
    {
      measure: "four parallel agent nodes, with a model that takes 1 s, ms",
      value: time("four"),
      baseline: { name: "one", value: time("alone") },
      atMost: 1.2,
    },
  ];
};
