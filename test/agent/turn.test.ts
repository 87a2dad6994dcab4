import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { calls, fails, replies, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { drive, heldReply } from "./harness.ts";

const read = (path: string) => ({ name: "read_file", args: { path } });

test.each(["chat_completions", "responses", "anthropic"])(
  "a turn runs tools until the model stops: %s",
  async (api) => {
    const model = [replies({ reasoning: "Both.", text: "Reading.", calls: [read("a"), read("b")] }), says("Done.")];
    await using box = await sandbox({ api, model, files: { a: "apple", b: "berry" } });
    const core = await drive(box);
    core.prompt("read them");
    expect(await core.idle()).toBe("done");
    const [first, second] = box.model.requests;
    expect(second.toolResults).toEqual([expect.stringContaining("apple"), expect.stringContaining("berry")]);
    expect(second.messages.slice(0, first.messages.length)).toEqual(first.messages);
    expect(second.system).toBe(first.system);
  },
);

test("six edits to one file in one reply apply in order", async () => {
  const edits = [0, 1, 2, 3, 4, 5].map((n) => ({
    name: "edit_file",
    args: { path: "n", old_string: `v${n}`, new_string: `v${n + 1}` },
  }));
  const model = [replies({ calls: [read("n"), ...edits, read("n")] }), says("Done.")];
  await using box = await sandbox({ git: true, model, files: { n: "v0\n" } });
  const core = await drive(box);
  core.prompt("count");
  await core.idle();
  expect(await box.readFile("n")).toBe("v6\n");
  expect(box.model.requests[1].toolResults.at(0)).toContain("v0");
  expect(box.model.requests[1].toolResults.at(-1)).toContain("v6");
});

test("a message typed mid-turn reaches that turn, even when the model was about to stop", async () => {
  const held = heldReply("First.");
  await using box = await sandbox({ model: [held.step, says("Second.")] });
  const core = await drive(box);
  core.prompt("one");
  await core.next("delta");
  core.prompt("two");
  core.prompt("never mind");
  core.send({ type: "withdraw" });
  expect((await core.next("returned")).text).toBe("never mind");
  held.release();
  expect(await core.idle()).toBe("done");
  expect(box.model.requests[1].userTexts).toEqual(["one", "two"]);
  expect(core.entries("turn_end")).toHaveLength(1);
});

test("send now cuts into the reply and keeps what had arrived", async () => {
  await using box = await sandbox({ model: [heldReply("Going left").step, says("Going right.")] });
  const core = await drive(box);
  core.prompt("go");
  await core.next("delta");
  core.prompt("no, right");
  core.send({ type: "send_now" });
  expect(await core.idle()).toBe("done");
  expect(box.model.requests[1].messages.map(({ text }) => text)).toEqual(["go", "Going left", "no, right"]);
});

test("an interrupt keeps the partial reply, hands back the queue, and can be continued", async () => {
  await using box = await sandbox({ model: [heldReply("Half of").step, says(" the answer.")] });
  const core = await drive(box);
  core.prompt("go");
  await core.next("delta");
  core.prompt("queued");
  core.send({ type: "interrupt" });
  expect((await core.next("returned")).text).toBe("queued");
  expect(await core.idle()).toBe("interrupted");
  core.send({ type: "continue" });
  expect(await core.idle()).toBe("done");
  expect(box.model.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
  expect(box.model.requests[1].messages[1].text).toBe("Half of");
});

test("an interrupt at any event leaves a conversation that the service accepts", async () => {
  const work = replies({
    reasoning: "Hm.",
    text: "Looking.",
    calls: [read("a"), read("a"), { name: "write_file", args: { path: "b", content: "x" } }, read("a")],
  });
  const model = (reply, request) => (request.messages.length === 1 ? work : says("Done."))(reply, request);
  let outcome = "interrupted";
  for (let moment = 1; outcome === "interrupted"; moment++) {
    await using box = await sandbox({ model, files: { a: "apple" } });
    let count = 0;
    const core = await drive(box, {}, (event, send) => {
      if (++count === moment) send({ type: "interrupt" });
      if (event.type === "approval") send({ type: "answer", requestId: event.request.id, approved: true });
    });
    core.prompt("go");
    outcome = await core.idle();
    count = Number.NaN;
    core.prompt("again");
    expect(await core.idle()).toBe("done");
    expect(box.model.refusals).toEqual([]);
    expect(core.entries("tool_result")).toHaveLength(core.entries("reply").flatMap(({ labels }) => labels).length);
    if (outcome === "done") expect(moment).toBeGreaterThan(12);
  }
});

test("a prompt sent straight after an interrupt starts a turn of its own", async () => {
  await using box = await sandbox({ model: [calls("bash", { command: "echo up; sleep 600" }), says("Fine.")] });
  const core = await drive(box, { approval: "bypass" });
  core.prompt("wait");
  await core.next("tool_output");
  core.send({ type: "interrupt" });
  core.prompt("something else");
  expect([await core.idle(), await core.idle()]).toEqual(["interrupted", "done"]);
  expect(core.entries("tool_result")[0].result.status).toBe("interrupted");
});

test("approvals are asked one at a time, and a decline carries its reason", async () => {
  const model = [replies({ calls: [read(".env"), read("id.pem")] }), says("Understood.")];
  await using box = await sandbox({ model, files: { ".env": "A=hidden", "id.pem": "shown" } });
  const core = await drive(box);
  core.prompt("look");
  for (let i = 0; i < 2; i++) {
    const { request } = await core.next("approval");
    core.send({ type: "answer", requestId: request.id + 1, approved: true });
    core.send({
      type: "answer",
      requestId: request.id,
      approved: request.subject.path.endsWith(".pem"),
      reason: "private",
    });
    await core.next("approval_closed");
  }
  await core.idle();
  expect(box.model.requests[1].toolResults).toEqual([
    "The user declined this call. Their reason: private",
    expect.stringContaining("shown"),
  ]);
});

test("an interrupt closes a waiting approval, and a late yes runs nothing", async () => {
  await using box = await sandbox({ model: [calls("bash", { command: "touch made" })] });
  const core = await drive(box);
  core.prompt("go");
  const { request } = await core.next("approval");
  core.send({ type: "interrupt" });
  core.send({ type: "answer", requestId: request.id, approved: true });
  await core.next("approval_closed");
  expect(await core.idle()).toBe("interrupted");
  await core.close();
  expect(existsSync(box.path("made"))).toBe(false);
});

test("a call cut off by the output limit is never run, and the model gets three tries", async () => {
  const cut = replies({ stop: "length", calls: [{ name: "write_file", args: '{"path":"a","content":"hal' }] });
  await using box = await sandbox({ git: true, model: cut });
  const core = await drive(box);
  core.prompt("write");
  expect(await core.idle()).toBe("failed");
  expect(box.model.requests).toHaveLength(3);
  expect(box.model.requests[1].toolResults[0]).toContain("cut this call off");
  expect(core.entries("turn_end")[0].problem.code).toBe("output_limit");
  expect(existsSync(box.path("a"))).toBe(false);
});

test("retries climb the ladder, honour Retry-After, and run no tool twice", async () => {
  const model = [
    calls("bash", { command: "echo x >> count" }),
    fails(500),
    fails(503),
    fails(429, undefined, { "retry-after": "120" }),
    says("Done."),
  ];
  await using box = await sandbox({ model });
  const waits = [];
  const core = await drive(box, { approval: "bypass" }, ({ activity }, send) => {
    if (activity?.kind !== "retry") return;
    waits.push(Math.round((activity.untilMs - Date.now()) / 1000));
    send({ type: "continue" });
  });
  core.prompt("go");
  expect(await core.idle()).toBe("done");
  expect(waits).toEqual([3, 5, 120]);
  expect(await box.readFile("count")).toBe("x\n");
});

test("a failure that will not pass ends the turn at once, and the turn can be retried", async () => {
  await using box = await sandbox({ model: [fails(401), says("In.")] });
  const core = await drive(box);
  core.prompt("go");
  expect(await core.idle()).toBe("failed");
  core.send({ type: "continue" });
  expect(await core.idle()).toBe("done");
  expect(box.model.requests.map(({ userTexts }) => userTexts)).toEqual([["go"], ["go"]]);
});

test("an interrupt cancels the wait before a retry", async () => {
  await using box = await sandbox({ model: [fails(429, undefined, { "retry-after": "3600" })] });
  const core = await drive(box);
  core.prompt("go");
  await core.next("activity", ({ activity }) => activity.kind === "retry");
  core.send({ type: "interrupt" });
  expect(await core.idle()).toBe("interrupted");
});

test("a new session stops the turn, forgets the conversation and lets go of the old one", async () => {
  await using box = await sandbox({ model: [heldReply("Busy").step, says("Fresh.")] });
  const core = await drive(box);
  core.prompt("old");
  await core.next("delta");
  core.send({ type: "new_session" });
  core.prompt("new");
  await core.next("opened");
  await core.next("entry", ({ entry }) => entry.outcome === "done");
  expect(box.model.requests[1].userTexts).toEqual(["new"]);
  const old = await drive(box, { session: core.events[0].session.shortId });
  expect(old.events[0].session.title).toBe("old");
});

test("a prompt that cannot be sent comes back with the reason", async () => {
  await using box = await sandbox({ model: false });
  const core = await drive(box);
  core.prompt("keep me");
  expect(await core.next("returned")).toMatchObject({ text: "keep me", problem: { code: "no_model" } });
  core.prompt("x".repeat(8 * 2 ** 20 + 1));
  expect((await core.next("returned")).problem.message).toContain("8 MiB");
});
