import { spawn } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { GroupRecord, MARK_VARIABLE } from "../../server/tools/shell/record.ts";
import { drive } from "../agent/harness.ts";
import { calls, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { isRunning, workshop } from "./workshop.ts";

const logOf = (text: string) => /goes to (\S+\.log)/.exec(text)?.[1] ?? "";
const untilFile = (name: string) => `until [ -e ${name} ]; do sleep 0.02; done`;

test("a command goes on past its timeout, and its end wakes a sleep", async () => {
  await using shop = await workshop();
  const { status, text } = await shop.call("bash", {
    command: `echo early; ${untilFile("go")}; echo late; exit 3`,
    timeout: 1,
  });
  expect([status, text]).toEqual([
    "ok",
    expect.stringMatching(/^early\n\[It had not finished after 1 s.* kill -- -\d+\]$/),
  ]);
  const woken = await shop.call("sleep", { seconds: 600 }, { onStart: () => shop.writeFiles({ go: "" }) });
  expect(woken.text).toMatch(/^Waited \d+ s\. The background command .* has ended with exit code 3/);
  expect((await shop.call("read_file", { path: logOf(text) })).text).toMatch(/\n1\|early\n2\|late$/);
  expect(shop.events.at(-2)).toEqual({ type: "background", commands: [] });
  expect(existsSync(shop.path("~/.icode/sessions/ours/commands.json"))).toBe(false);
});

test("the stop command passes any shell filter, but only for the agent's own commands", async () => {
  const tools = { builtins: ["shell"], shell_filter: { commands: ["echo", "sleep"] } };
  await using shop = await workshop({ agent: { tools } });
  const { text } = await shop.call(
    "bash",
    { command: "echo $$; sleep 600" },
    { onOutput: () => shop.session.user.emit("stop_waiting") },
  );
  const [command] = /kill -- -\d+/.exec(text) ?? [];
  expect(isRunning(Number.parseInt(text, 10))).toBe(true);
  expect(await shop.call("bash", { command })).toMatchObject({ status: "ok", asked: [] });
  expect(isRunning(Number.parseInt(text, 10))).toBe(false);
  expect(shop.state.inbox.news).toEqual([]);
  expect((await shop.call("bash", { command })).text).not.toContain("Stopped");
});

test("past 32, a command is killed instead", async () => {
  await using shop = await workshop();
  await Promise.all(Array.from({ length: 32 }, () => shop.call("bash", { command: "sleep 600 >/dev/null 2>&1 &" })));
  expect(shop.session.background.commands).toHaveLength(32);
  const commands = ["echo $$; exec sleep 600", "sleep 600 & echo $!"];
  const results = await Promise.all(commands.map((command) => shop.call("bash", { command, timeout: 1 })));
  expect(results.map(({ text }) => text).join()).toMatch(
    /Killed at its timeout.*exit_code: 124.*left running was stopped/s,
  );
  expect(results.map(({ text }) => isRunning(Number.parseInt(text, 10)))).toEqual([false, false]);
});

test("a background log stays bounded, and holds the latest output", async () => {
  await using shop = await workshop();
  const { text } = await shop.call("bash", {
    command: `(${untilFile("go")}; head -c 40000000 /dev/zero; echo last) &`,
  });
  await shop.call("sleep", { seconds: 600 }, { onStart: () => shop.writeFiles({ go: "" }) });
  expect(statSync(shop.path(logOf(text))).size).toBeLessThan(32 << 20);
  const log = await shop.readFile(logOf(text));
  expect([log.slice(0, 20), log.slice(-5)]).toEqual(["[Earlier output was ", "last\n"]);
});

test("the main agent's commands outlive turns and agents, and a sub-agent's end with it", async () => {
  const serve = calls("bash", { command: "sleep 600 & echo $!" });
  await using box = await sandbox({
    model: [
      serve,
      calls("general_agent", { prompt: "serve" }),
      serve,
      says("Up."),
      says("Both."),
      calls("sleep", { seconds: 600 }),
      says("Awake."),
    ],
  });
  const core = await drive(
    box,
    { approval: "bypass" },
    (event, send) => event.untilMs && send({ type: "prompt", text: "wake up" }),
  );
  core.prompt("go");
  await core.idle();
  const pids = [1, 3].map((request) => Number.parseInt(box.model.requests[request].toolResults[0], 10));
  expect(pids.map(isRunning)).toEqual([true, false]);
  core.send({ type: "set_agent", agent: "QA" });
  core.prompt("again");
  await core.idle();
  const last = box.model.requests.at(-1);
  expect(JSON.stringify(last.body.tools)).not.toContain("write_file");
  expect(last.userTexts.join()).toMatch(
    /Still running in the background:\n- `sleep 600 & echo \$!` \(pid \d+\)[^\n]*$/m,
  );
  expect(last.toolResults.at(-1)).toContain("The user has sent a message.");
  expect(isRunning(pids[0])).toBe(true);
  await core.close();
  expect(isRunning(pids[0])).toBe(false);
});

test("icode run stops them with a warning, and even a killed icode leaves none behind", async () => {
  const serve = calls("bash", { command: "trap '' TERM; sleep 600 & echo $!" });
  await using box = await sandbox({
    model: [calls("bash", { command: "sleep 600 &" }), says("Up."), serve, () => new Promise(() => {})],
  });
  const { stdout, stderr } = await box.run(["run", "--quiet", "go"]);
  expect([stdout, stderr]).toEqual(["Up.\n", "warning: Stopped 1 background command as the run ended: sleep 600 &\n"]);
  expect(JSON.stringify(box.model.requests[0].body)).not.toContain("ask_user");

  const run = box.spawn(["run", "go"], { stdin: "" });
  const pid = Number.parseInt((await box.model.waitForRequest(4)).toolResults[0], 10);
  const sessions = box.path("~/.icode/sessions");
  expect(readdirSync(sessions).filter((id) => existsSync(`${sessions}/${id}/commands.json`))).toHaveLength(1);
  run.child.kill("SIGKILL");
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test("a resume ends what is on record, but no stranger with the same number, and nothing of a copied session", async () => {
  await using box = await sandbox();
  const [ours, stranger] = ["ours", "another"].map((mark) => {
    const child = spawn("sleep", ["600"], {
      detached: true,
      stdio: "ignore",
      env: { ...box.env, [MARK_VARIABLE]: mark },
    });
    box.defer(() => child.kill());
    return child.pid;
  });
  const record = JSON.stringify({
    version: 1,
    folder: box.path("first"),
    groups: { [ours]: "ours", [stranger]: "ours" },
  });
  box.writeFiles({ "first/commands.json": record, "copy/commands.json": record });
  await new GroupRecord(box.path("copy")).endLeftovers();
  expect([ours, stranger].map(isRunning)).toEqual([true, true]);
  await new GroupRecord(box.path("first")).endLeftovers();
  expect([ours, stranger].map(isRunning)).toEqual([false, true]);

  await using shop = await workshop();
  const { text } = await shop.call("bash", { command: "sleep 600 >/dev/null 2>&1 & echo $!" });
  await new GroupRecord(shop.path("~/.icode/sessions/ours")).endLeftovers();
  expect(isRunning(Number.parseInt(text, 10))).toBe(false);
});
