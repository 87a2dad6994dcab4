import fc from "fast-check";
import { expect, test } from "vitest";
import { geometryOf } from "../../server/tui/workflow/geometry.ts";
import { type RunEvent, runEventSchema } from "../../server/workflows/events.ts";
import { WorkflowBuilder } from "../../server/workflows/graph/builder.ts";
import type { Built } from "../../server/workflows/graph/draft.ts";
import { activationId } from "../../server/workflows/graph/graph.ts";
import { Run } from "../../server/workflows/run.ts";
import { Story } from "../../server/workflows/story.ts";
import { Functions } from "../../server/workflows/worker/functions.ts";
import { build, evaluate, reply, workflows } from "./random-graphs.ts";

/** Runs in memory. `delays` shuffle the order in which things finish. */
async function run(built: Built, { past = [] as RunEvent[], delays = [0], sourceHash = "a", failsAt = -1 } = {}) {
  const functions = new Functions(built);
  const [events, ran] = [[...past], [] as string[]];
  const agents = { now: 0, most: 0 };
  let turn = 0;
  const call = async (what, node, more, task?) => {
    if (task) ran.push(activationId(task));
    for (let ticks = delays[turn++ % delays.length]; ticks > 0; ticks--) await undefined;
    return what === "agent" ? reply(node, more.value) : functions.call({ what, node, ...more }, undefined);
  };
  const ending = await new Run({
    ...{ graph: built.graph, sourceHash, input: "go", story: new Story(past), isAttended: false, tell() {} },
    save(event) {
      if (events.length === failsAt) throw new Error("The disk is full.");
      events.push(runEventSchema.parse(JSON.parse(JSON.stringify(event))));
    },
    performer: {
      code: ({ id }, task) => call("code", id, { value: task.input }, task),
      agent({ id }, task) {
        agents.most = Math.max(agents.most, ++agents.now);
        return call("agent", id, { value: task.input }, task).finally(() => agents.now--);
      },
      combine: (node, deliveries) => call("combine", node, { deliveries }),
      route: (node, value) => call("route", node, { value }),
      until: (node, value) => call("until", node, { value }),
      stop() {},
    },
  }).finish();
  return { ending, events, ran, mostAgents: agents.most };
}

const delays = fc.array(fc.nat(40), { minLength: 1, maxLength: 12 });

test("random graphs agree with the reference, also when killed at any event, twice, and resumed", async () => {
  const seen = new Set<string>();
  const property = fc.asyncProperty(
    workflows,
    delays,
    delays,
    fc.nat(),
    fc.nat(),
    fc.boolean(),
    async (spec, first, second, cut, again, isEdited) => {
      const [built, expected] = [build(spec), evaluate(spec, "go")];
      const agrees = ({ ending }) => {
        seen.add(ending.reason ?? ending.outcome);
        if (expected.failures.length) expect(expected.failures).toContain(`${ending.node} ${ending.reason}`);
        else expect(ending).toMatchObject({ outcome: "completed", outputs: expected.outputs });
      };
      let latest = await run(built, { delays: first });
      agrees(latest);
      if (!expected.failures.length) expect(latest.ran.toSorted()).toEqual(expected.ran.toSorted());
      for (const at of [cut, again]) {
        const past = latest.events.slice(0, at % latest.events.length);
        latest = await run(built, { past, delays: second, sourceHash: isEdited ? `b${at}` : "a" });
        agrees(latest);
        const paid = past.filter(({ type }) => type === "finished").map(activationId);
        expect(latest.ran.filter((id) => paid.includes(id))).toEqual([]);
        if (!expected.failures.length) expect([...new Story(latest.events).active]).toEqual([]);
      }
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 400 });
  expect([...seen].sort()).toEqual(["completed", "loop_exhausted", "loop_no_value"]);
});

test("in the drawing of any graph, no node lies on another and no edge runs through one", () => {
  const meets = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const property = fc.property(workflows, (spec) => {
    const { graph } = build(spec);
    const { boxes, wires } = geometryOf(graph);
    expect([boxes.length, wires.length]).toEqual([graph.nodes.length, graph.edges.length]);
    const loopOf = (id: string) => graph.nodes.find((node) => node.id === id).loop;
    const stretches = wires.flatMap(({ edge, points }) =>
      points.slice(1).map(({ x, y }, at) => ({
        node: { loop: loopOf(edge.from) },
        ...{
          x: points[at].x,
          y: Math.min(y, points[at].y),
          width: x - points[at].x + 1,
          height: Math.abs(y - points[at].y) + 1,
        },
      })),
    );
    expect(stretches.filter(({ width, height }) => Math.min(width, height) !== 1)).toEqual([]);
    for (const each of [...boxes, ...stretches]) {
      const under = boxes.filter((box) => box !== each && box.node.loop === each.node.loop && meets(box, each));
      expect(under).toEqual([]);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 100 });
});

function fan(count: number, first = "same") {
  const builder = new WorkflowBuilder("Fan");
  const start = builder.code("start", () => "same");
  const renamed = builder.code(first, () => first);
  const last = builder.agent("last");
  builder.chain(start, renamed, last);
  for (let index = 0; index < count; index++) builder.edge(start, builder.agent(`agent ${index}`));
  builder.start(start);
  builder.output(last);
  return builder.build();
}

test("four agents work at once, and nothing starts that cannot be recorded", async () => {
  expect((await run(fan(9), { delays: [30] })).mostAgents).toBe(4);
  const { ending, ran } = await run(fan(9), { failsAt: 3 });
  expect([ending.outcome, ran]).toEqual(["storage_failed", ["start#1"]]);
});

test("after an edit, a finished node runs again only if its input is another", async () => {
  const { events } = await run(fan(2));
  const { ran } = await run(fan(2, "new"), { past: events.slice(0, -1), sourceHash: "b" });
  expect(ran).toEqual(["new#1", "last#1"]);
});

test("a chain of 10,000 that is skipped does not overflow the stack", async () => {
  const builder = new WorkflowBuilder("Long");
  const nodes = Array.from({ length: 10_000 }, (_, index) => builder.code(`n${index}`, String));
  builder.edge(nodes[0], nodes[1], { when: () => false });
  builder.chain(...nodes.slice(1));
  builder.start(nodes[0]);
  builder.output(nodes.at(-1));
  expect((await run(builder.build())).ending).toMatchObject({ outcome: "completed", outputs: [] });
});

const loopOf = (w, body) => w.loop("l", { body, until: () => true, maxIterations: 1 });
test.for<[string, RegExp, (w: WorkflowBuilder, a, b) => unknown]>([
  ["cycle", /b -> c -> b|c -> b -> c/, (w, _, b) => w.chain(b, w.code("c", String), b)],
  ["duplicate_edge", /a -> b/, (w, a, b) => w.edge(a, b)],
  ["unreachable", /"c"/, (w) => w.agent("c")],
  ["bad_name", /name/, (w) => w.agent(" ")],
  ["bad_name", /join:x/, (w) => w.agent("join:x")],
  ["bad_name", /x->y/, (w) => w.agent("x->y")],
  ["duplicate_name", /"a"/, (w) => w.agent("a")],
  ["loop_boundary", /"l"/, (w, a) => loopOf(w, (scope) => scope.edge(a, scope.agent("c")))],
  ["nested_loop", /"l"/, (w) => loopOf(w, () => loopOf(w, String))],
  ["join_conflict", /"a"/, (w, a, b) => w.join([a], b)],
  ["duplicate_switch", /"a"/, (w, a) => ["c", "d"].map((name) => w.switch(a, [], w.agent(name)))],
  ["bad_option", /default/, (w, a) => w.switch(a, [], undefined)],
  ["bad_option", /"retries"/, (w) => w.agent("c", { retries: 2 })],
  ["bad_option", /timeout of "c"/, (w) => w.agent("c", { timeout: 0 })],
  ["bad_option", /maxIterations/, (w) => w.loop("l", { body: String, until: Boolean })],
  ["unknown_node", /the string "a"/, (w, _, b) => w.edge("a", b)],
  ["duplicate_start", /"a"/, (w, _, b) => w.start(b)],
])("the builder refuses with %s, naming %s", ([code, message, spoil]) => {
  const builder = new WorkflowBuilder("Bad");
  const [a, b] = [builder.agent("a"), builder.agent("b")];
  builder.edge(a, b);
  builder.start(a);
  builder.output(b);
  expect(() => {
    spoil(builder, a, b);
    builder.build();
  }).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
});
