import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { Tally } from "../../server/run/tally.ts";
import { drive } from "../agent/harness.ts";
import { sideKind } from "../context/support.ts";
import { calls, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { open, sh, treeOf, write } from "../undo/rig.ts";

const appears = (path: string) => vi.waitUntil(() => existsSync(path), { timeout: 30_000, interval: 10 });

test("after a crash during an edited command, the log and the model have the command that ran", async () => {
  await using box = await sandbox({ model: [sh("touch theirs"), says("Ok.")] });
  const edited = "touch mine; sleep 60";
  const core = await drive(box, {}, ({ request }, send) => {
    if (request) send({ type: "answer", requestId: request.id, approved: true, edited });
  });
  core.prompt("go");
  await appears(box.path("mine"));
  await core.suspend();
  const resumed = await drive(box, { session: core.events[0].session.id });
  expect(resumed.entries("tool_result")).toMatchObject([{ result: { status: "interrupted", edited } }]);
  resumed.prompt("and?");
  expect((await box.model.waitForRequest(2)).toolResults).toEqual([expect.stringContaining(edited)]);
});

test("usage counts every request, and one that ends after a rollback does not bar its redo", async () => {
  await using box = await sandbox({ env: { ICODE_SESSION_TITLE_AUTO: "1" } });
  let giveTitle: () => void;
  const titled = new Promise<void>((resolve) => {
    giveTitle = resolve;
  });
  const steps = [
    calls("bash", '\ufeff{"command": "touch a"}'),
    calls("explore_agent", { prompt: "look" }),
    says("Seen."),
  ];
  steps.push(calls("recall_context", { question: "What?", turn: 1 }), says("Done."));
  box.model.play(async (reply, request) => {
    if (request.system.includes("You name conversations")) await titled;
    if (request.toolNames.length && !sideKind(request)) await steps.shift()(reply, request);
    else reply.text('{"reason": "Fine.", "verdict": "approve"}');
  });
  const core = await open(box, { approval: "auto" });
  core.prompt("go");
  await core.idle();
  await box.model.waitForRequest(8);
  await core.undo({ last: 1 });
  // Whatever the runner can read of a call, the judge can too.
  expect(box.model.requests[1].userTexts[0]).toContain("touch a");
  giveTitle();
  await core.next("entry", ({ entry }) => entry.type === "usage");
  expect((await core.undo("redo")).type).toBe("undone");
  core.send({ type: "compact", instruction: "" });
  await core.idle();
  const tally = new Tally();
  for (const event of core.events) tally.apply(event);
  expect([box.model.requests.length, tally.usage.input]).toEqual([9, 9 * 100]);
});

test("what a background command wrote before /chdir is still undone", async () => {
  await using box = await sandbox({ files: { "one/a": "1", "two/b": "1" } });
  const start = treeOf(box.project);
  const core = await open(box, { workdir: box.path("one") });
  await core.turn(sh("(until [ -e ~/go ]; do sleep 0.02; done; echo 2 > a; touch ~/done; sleep 60) &"));
  box.writeFiles({ "~/go": "" });
  await appears(box.path("~/done"));
  core.send({ type: "chdir", path: box.path("two") });
  await core.turn(write("b", "2"));
  await core.agree({ keep: 0 });
  expect(treeOf(box.project)).toEqual(start);
});

test("a sub-agent keeps to its caller's limits, and one named like a tool is left out", async () => {
  const helpers =
    "sub_agents: { agents: [{ profile: General, tool_name: help }, { profile: General, tool_name: bash }] }";
  const agent = (name: string, filter: string) => ({
    [`~/.icode/agents/${name}.yaml`]: `name: ${name}\ntools: { builtins: [shell], shell_filter: ${filter} }\n${helpers}`,
  });
  const files = {
    kept: "1",
    ...agent("reader", "read_only"),
    ...agent("careful", "{ mode: blacklist, commands: [rm] }"),
  };
  await using box = await sandbox({ files });
  for (const [name, left] of [
    ["reader", ["kept"]],
    ["careful", ["kept", "made", "written"]],
  ] as const) {
    const core = await open(box, { agent: name });
    await core.turn(
      calls("help", { prompt: "do" }),
      sh("rm kept"),
      sh("touch made"),
      write("written", ""),
      says("Did."),
    );
    expect(Object.keys(treeOf(box.project)).sort()).toEqual(left);
    expect(core.warnings()).toEqual([expect.stringContaining("a tool named bash")]);
  }
  expect(box.model.refusals).toEqual([]);
});

test("a file that changed since it was read is not overwritten, after a rollback or a resume either", async () => {
  await using box = await sandbox({ files: { a: "1", b: "1", c: "1" } });
  const read = (path: string) => calls("read_file", { path });
  let core = await open(box);
  await core.turn(read("a"), read("b"), read("c"));
  box.writeFiles({ a: "mine" });
  await core.turn(read("a"), write("c", "2"));
  await core.undo({ last: 1 });
  await core.turn(write("a", "3"), write("c", "3"));
  await core.close();
  box.writeFiles({ b: "mine" });
  core = await open(box, { session: core.id });
  await core.turn(write("b", "4"), write("c", "4"));
  expect(treeOf(box.project)).toEqual({ a: "644 mine", b: "644 mine", c: "644 4" });
});
