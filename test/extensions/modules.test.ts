import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { drive } from "../agent/harness.ts";
import { calls, replies, says } from "../model/index.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { agentWith, answers, example, hook, hooksFile, resultsOf, survivors, warningsOf } from "./support.ts";

const STATE = ".icode/state/decision_memory/state.json";
const extension = (id: string, body: string) => ({
  [`~/.icode/extensions/${id}.js`]: `import { spawn } from "node:child_process";\nexport function register(registry) {\n${body}\n}`,
});
const call = (name: string, args: object = {}) => ({ name, args });
const turn = async (core, text = "go") => {
  core.prompt(text);
  return core.idle();
};

test("a guard that never answers is given up on", async () => {
  await using box = await sandbox({
    files: {
      ...agentWith("loops"),
      ...extension(
        "loops",
        "registry.beforeTool(() => { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); });",
      ),
    },
    model: [calls("bash", { command: "touch a" }), says("Oh.")],
  });
  // Once it has loaded, which takes real time, the limit of 10 s comes at once.
  const wait = setTimeout;
  const hurry = () =>
    vi
      .spyOn(globalThis, "setTimeout")
      .mockImplementation((act, ms, ...more) => wait(act, ms === 10_000 ? 1 : ms, ...more));
  onTestFinished(() => void vi.restoreAllMocks());
  const core = await drive(box, { agent: "Mine", approval: "bypass" }, ({ entry }) => {
    if (entry?.reply?.calls.length) hurry();
  });
  expect(await turn(core)).toBe("done");
  expect(warningsOf(core)).toEqual(["The extension loops did not answer within 10 s. The call was refused."]);
  expect(existsSync(box.path("a"))).toBe(false);
});

test.concurrent("the manual's example is opt-in, checks its input, and can be switched off and reloaded", async () => {
  const source = example("extensions.md", "ts");
  await using box = await sandbox({
    files: { ...agentWith("tally"), "~/.icode/extensions/tally.ts": source },
    model: [
      replies({ calls: [{ name: "cats" }, { name: "sheep" }, { name: 1 }].map((args) => call("count", args)) }),
      ...Array(6).fill(says("Ok.")),
    ],
  });
  const offered = () => JSON.stringify(box.model.requests.at(-1).body.tools).match(/Add \w+ to a named/)?.[0];
  const core = await drive(box, { agent: "Mine" });
  await turn(core);
  expect(resultsOf(core)).toEqual([
    '{"cats":1}',
    "No counting sheep at work.",
    expect.stringContaining("The arguments are wrong"),
  ]);
  expect(core.entries("reply")[0].labels[0]).toEqual({ kind: "extension.tally", target: "cats" });
  await turn(core);
  await turn(core);
  expect(core.entries("reminder").flatMap(({ text }) => text.match(/^Counters.*/) ?? [])).toEqual([
    "Counters so far: {}",
    'Counters so far: {"cats":1}',
  ]);

  core.send({ type: "switch_extension", id: "tally", on: false });
  await turn(core);
  expect(offered()).toBeUndefined();
  box.writeFiles({ "~/.icode/extensions/tally.ts": source.replace("Add one", "Add two") });
  core.send({ type: "switch_extension", id: "tally", on: true });
  await turn(core);
  expect(offered()).toBe("Add two to a named");
  core.send({ type: "set_agent", agent: "Code" });
  await turn(core);
  expect(offered()).toBeUndefined();
  expect(warningsOf(core)).toEqual([]);
});

test.concurrent("an extension that misbehaves is reported, ended and started again", async ({ expect }) => {
  const tools = {
    throws: `throw new Error("private " + process.env.A_KEY);`,
    exits: `spawn("sleep", ["100"]); process.exit(7);`,
    strays: `setTimeout(() => { throw new Error("stray"); }); return new Promise(() => {});`,
    floods: `for (let i = 0; i < 1000; i++) console.log("x".repeat(1000)); return "y".repeat(1e7);`,
    circles: "const a = {}; a.a = a; return a;",
    works: `spawn("sleep", ["100"]); return storage.saveArtifact("../../a b", "text") + storage.loadArtifact("../../a b", 2);`,
    hangs: "return new Promise(() => {});",
  };
  const registering = Object.entries(tools).map(
    ([name, body]) =>
      `registry.tool({ name: "${name}", description: "", ${name === "hangs" ? "timeoutSeconds: 0.1," : ""} execute({ storage }) { ${body} } });`,
  );
  await using box = await sandbox({
    env: { A_KEY: apiKey },
    files: {
      ...agentWith("wild", "broken", "twin", "absent", "unnamed"),
      ...extension(
        "wild",
        `${registering.join("\n")}\nregistry.context("mood", () => 5); registry.tool({ name: "bash", description: "", execute() {} });`,
      ),
      ...extension("unnamed", "registry.tool({ execute() {} });"),
      ...extension("twin", ""),
      "~/.icode/extensions/twin/index.ts": "",
      "~/.icode/extensions/broken.ts": "export function register( {",
    },
    model: [replies({ calls: Object.keys(tools).map((name) => call(name)) }), says("Ok."), says("Still here.")],
  });
  const core = await drive(box, { agent: "Mine", approval: "bypass" });
  await turn(core);
  expect(await turn(core)).toBe("done");
  const failed = "The extension failed, and the user has been told why.";
  const artifact = box.path(".icode/state/wild/artifacts/_._.._a_bte");
  expect(resultsOf(core)).toEqual([
    failed,
    failed,
    failed,
    expect.stringContaining("The middle is left out"),
    failed,
    artifact,
    failed,
  ]);
  const expected = [
    ...[
      /absent is not in/,
      /broken failed at \S+broken.ts:1/,
      /twin is both/,
      /unnamed .*a tool needs a name/,
      /a tool named bash/,
      /must return text.*"mood"/,
    ],
    ...[
      /wild.js:3:\d+: private undefined/,
      /exited with 7/,
      /crashed: stray/,
      /circular/,
      /did not answer within 0.1 s/,
    ],
  ];
  expect(warningsOf(core)).toEqual(expect.arrayContaining(expected.map((pattern) => expect.stringMatching(pattern))));
  expect(warningsOf(core)).toHaveLength(expected.length);
  await core.close();
  await expect.poll(() => survivors(box)).toEqual([]);
});

test.concurrent("its guards come before hooks, and its tools ask", async () => {
  await using box = await sandbox({
    files: {
      ...agentWith("guard"),
      ...hooksFile(
        hook("sees", "before_tool_call", answers({ extra_context: "Hook saw two." }), {
          match: { args: { command: { equals: "echo two" } } },
        }),
      ),
      "~/.icode/extensions/guard/words.ts": `export const swap = (text: string): string => text.replace("one", "two");`,
      "~/.icode/extensions/guard/index.ts": `import { ToolError } from "icode/extension"; import { swap } from "./words";
        export function register(registry) {
          registry.tool({ name: "launch", description: "", execute: () => "launched" });
          registry.beforeTool((_, { args: { command } }) => { if (command === "ls") throw new ToolError("No peeking."); return command && { command: swap(command) }; });
          registry.afterTool((_, call, { text }) => { if (text.includes("token")) throw new Error("leak"); return text.replace("two", "TWO"); });
        }`,
    },
    model: [
      replies({
        calls: [...["echo one", "ls", "echo token"].map((command) => call("bash", { command })), call("launch")],
      }),
      says("Ok."),
    ],
  });
  const core = await drive(box, { agent: "Mine" }, ({ type, request }, send) => {
    if (type === "approval") send({ type: "answer", requestId: request.id, approved: false });
  });
  await turn(core);
  expect(resultsOf(core)).toEqual([
    expect.stringMatching(/^TWO\n.*Hook saw two\.$/s),
    "Refused by the extension guard. No peeking.",
    expect.stringMatching(/^The call may have taken effect, but the extension guard withheld/),
    "The user declined this call.",
  ]);
});

test.concurrent("decision memory loses nothing to two sessions at once, and never overwrites a file that it cannot read", async () => {
  const remember = (topic: string, decision: string) => call("remember_decision", { topic, decision });
  const many = (who: string) => Array.from({ length: 25 }, (_, index) => remember("Auth ", `${who} ${index}`));
  const script = (reply, { body }) => {
    const last = body.messages.at(-1);
    const who = JSON.stringify(body.messages)
      .match(/session-\w+/g)
      .at(-1);
    const wanted =
      who === "session-reader"
        ? [call("list_decision_topics"), call("recall_decisions", { topic: "__proto__" }), remember("x", "y")]
        : many(who);
    return replies(last.role === "tool" ? { text: "Ok." } : { calls: wanted })(reply, undefined);
  };
  await using box = await sandbox({
    files: { ...agentWith("decision_memory"), [STATE]: '\ufeff{"auth": "Old.", "__proto__": ["Odd."]}' },
    model: script,
  });
  const options = { agent: "Mine", approval: "bypass" } as const;
  const [a, b] = await Promise.all([drive(box, options), drive(box, options)]);
  await Promise.all([turn(a, "session-a"), turn(b, "session-b")]);
  const { auth } = JSON.parse(await box.readFile(STATE));
  expect(auth.toSorted()).toEqual(
    ["Old.", ...[...many("session-a"), ...many("session-b")].map(({ args }) => args.decision)].sort(),
  );
  expect(a.entries("reminder")[0].text).toMatch(/Known topics: __proto__, auth\.$/);
  box.writeFiles({
    "~/.icode/agents/Reader.yaml":
      "name: Reader\nextensions: [decision_memory]\ntools: { builtins: [shell], shell_filter: read_only }",
  });
  b.send({ type: "set_agent", agent: "Reader" });
  await turn(b, "session-reader");
  expect(resultsOf(b).slice(-2)).toEqual(["- Odd.", expect.stringContaining('no tool named "remember_decision"')]);
  await turn(a, "session-reader");
  expect(resultsOf(a).slice(-3, -1)).toEqual(["__proto__\nauth", "- Odd."]);

  box.writeFiles({ [STATE]: "{ torn" });
  await turn(a, "session-reader");
  expect(resultsOf(a).at(-1)).toContain("it must hold one JSON object");
  expect(await box.readFile(STATE)).toBe("{ torn");

  mkdirSync(box.path("other/.icode"), { recursive: true });
  symlinkSync(box.home, box.path("other/.icode/state"));
  a.send({ type: "chdir", path: "other" });
  await turn(a, "session-reader");
  expect(resultsOf(a).at(-1)).toContain("is a link");
  expect(existsSync(box.path("~/decision_memory"))).toBe(false);
});
