import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { drive } from "../agent/harness.ts";
import { hands } from "../forms/helpers.ts";
import { calls, replies, says } from "../model/index.ts";
import { icode, profileFor, sandbox } from "../support/sandbox.ts";
import { launch } from "../support/terminal.ts";

const logOf = (box, id: string) => join(box.icodeHome, "sessions", id, "log.jsonl");
const firstRun = async (box, ...args: string[]) =>
  JSON.parse((await box.run(["run", "--json", ...args])).stdout).session_id;
const work = replies({ text: "Reading 界.", calls: ["a", "b"].map((path) => ({ name: "read_file", args: { path } })) });

test("a session resumes by either id, in its own directory, and its next request extends the last", async () => {
  await using box = await sandbox({
    files: { a: "apple", b: "berry" },
    model: [work, says("1"), says("2"), says("3")],
  });
  const id = await firstRun(box, "one");
  const short = id.replaceAll("-", "").slice(0, 12).toUpperCase();
  expect((await box.run(["run", "-s", short, "two"], { cwd: "~/" })).stdout).toBe("2\n");
  expect((await box.run(["run", "-s", id, "three"])).stdout).toBe("3\n");
  const sent = box.model.requests.map(({ body }) => JSON.stringify(body.messages).slice(0, -1));
  for (let i = 1; i < 4; i++) expect(sent[i].slice(0, sent[i - 1].length)).toBe(sent[i - 1]);
  expect(statSync(logOf(box, id)).mode & 0o777).toBe(0o600);
  expect(statSync(join(logOf(box, id), "..")).mode & 0o777).toBe(0o700);
});

test("continuing finds the latest session of this directory, also one that moved here", async () => {
  await using box = await sandbox({ model: says("Ok."), files: { "other/x": "" } });
  const latest = async (workdir: string) => {
    const core = await drive(box, { continueLatest: true, workdir: box.path(workdir) });
    await core.close();
    return core.events[0].session.title;
  };
  await expect(latest(".")).rejects.toThrow("no session to continue");
  const id = await firstRun(box, "first");
  await firstRun(box, "second");
  await firstRun(box, "-C", "other", "elsewhere");
  expect([await latest("."), await latest("other")]).toEqual(["second", "elsewhere"]);
  await firstRun(box, "-s", id, "-C", "other", "moved");
  expect(await latest("other")).toBe("first");
});

test("a session whose directory or model is gone says so rather than use another", async () => {
  await using box = await sandbox({ model: says("Ok."), files: { "sub/x": "" } });
  const id = await firstRun(box, "-C", "sub", "one");
  rmSync(box.path("sub"), { recursive: true });
  expect((await box.run(["run", "-s", id, "two"])).stderr).toMatch(/which is gone.*-C/);
  mkdirSync(box.path("sub"));
  rmSync(box.path("~/.icode/models/scripted.yaml"));
  box.writeFiles({ "~/.icode/models/other.yaml": profileFor(box.model.url) });
  expect((await box.run(["run", "-s", id, "two"])).stderr).toMatch(/"scripted", which is not available/);
  {
    await using app = await launch({ box, args: ["-s", id], cols: 120, rows: 40 });
    await app.screen.waitFor(/"scripted", which is not available.*Set up a model/s);
    const { press, close } = hands(app);
    await close();
    await press("/reload\r", /is not available.*is not available/s);
  }
  expect((await box.run(["run", "-s", id, "two"])).stderr).toMatch(/"scripted", which is not available/);
  expect((await box.run(["run", "-s", id, "-m", "other", "two"])).code).toBe(0);
  expect((await box.run(["run", "-s", id, "three"])).code).toBe(0);
});

test("a log cut at any byte resumes with every whole line, and is sound afterwards", async () => {
  await using box = await sandbox({ files: { a: "apple", b: "berry" }, model: [work, says("Done.")] });
  const id = await firstRun(box, "one");
  const whole = readFileSync(logOf(box, id));
  const lineEnds = [...whole.keys()].filter((i) => whole[i] === 0x0a);
  box.model.play(says("Back."));
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length), async (length) => {
      writeFileSync(logOf(box, id), whole.subarray(0, length));
      const core = await drive(box, { session: id });
      expect(core.events[0].entries).toHaveLength(Math.max(0, lineEnds.filter((end) => end <= length).length - 1));
      core.prompt("two");
      expect(await core.idle()).toBe("done");
      await core.close();
      const again = await drive(box, { session: id });
      await again.close();
      expect(again.events.filter(({ type }) => type === "warning")).toEqual([]);
      expect(again.events[0].entries.at(-2).reply.text).toBe("Back.");
    }),
    { seed: 2, numRuns: 70, examples: [0, ...lineEnds, ...lineEnds.map((end) => end + 1)].map((length) => [length]) },
  );
  expect(box.model.refusals).toEqual([]);
});

test("any one damaged line costs only that line", async () => {
  await using box = await sandbox({ files: { a: "apple", b: "berry" }, model: [work, says("Done.")] });
  const id = await firstRun(box, "one");
  const lines = readFileSync(logOf(box, id), "utf8").trimEnd().split("\n");
  box.model.play(says("Back."));
  for (let i = 1; i < lines.length; i++) {
    writeFileSync(logOf(box, id), `\ufeff${lines.with(i, "\0\0{").join("\r\n")}\r\n\r\n`);
    const core = await drive(box, { session: id });
    expect(core.events[0].entries).toHaveLength(lines.length - 2);
    expect(core.events.at(-1).problem.message).toContain("A line of");
    core.prompt("two");
    expect(await core.idle()).toBe("done");
    await core.close();
  }
});

test("a log from a newer icode is refused and left alone", async () => {
  await using box = await sandbox({ model: [says("Ok.")] });
  const id = await firstRun(box, "one");
  const newer = readFileSync(logOf(box, id), "utf8").replace('"version":1', '"version":2');
  writeFileSync(logOf(box, id), newer);
  expect(await box.run(["run", "-s", id, "two"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Upgrade"),
  });
  expect(readFileSync(logOf(box, id), "utf8")).toBe(newer);
});

test("a session has one writer, and a killed one leaves no lock and no call to run again", async () => {
  const command = "echo x >> count; echo started; while kill -0 $PPID; do sleep 0.05; done";
  await using box = await sandbox({ model: [calls("bash", { command }), says("Back.")] });
  const first = box.spawn(["run", "--events", "go"]);
  const { id } = JSON.parse((await first.waitFor('"tool_output"')).split("\n")[0]).session;
  expect((await box.run(["run", "-s", id, "me too"])).stderr).toContain(`process ${first.child.pid}`);
  first.child.kill("SIGKILL");
  await first.exited;
  expect((await box.run(["run", "-s", id, "go on"])).stdout).toBe("Back.\n");
  expect(box.model.requests[1].toolResults).toEqual([expect.stringContaining("may have taken effect")]);
  expect(await box.readFile("count")).toBe("x\n");
  expect(readdirSync(join(logOf(box, id), "..")).filter((name) => name.startsWith("lock"))).toEqual([]);
});

test("when the log cannot grow, no tool runs unrecorded and the session still resumes", async () => {
  const long = replies({ text: "word ".repeat(4000), calls: [{ name: "bash", args: { command: "touch made" } }] });
  await using box = await sandbox({ model: [long, says("Back.")] });
  const command = ["bash", "-c", 'ulimit -f 8; exec "$@"', "bash", ...icode] as const;
  const { code, stderr } = await box.run(["run", "--json", "keep this prompt"], { command });
  const failure = JSON.parse(stderr);
  expect([code, failure.code]).toEqual([1, "disk_full"]);
  expect(existsSync(box.path("made"))).toBe(false);
  expect((await box.run(["run", "-s", failure.session_id, "again"])).stdout).toBe("Back.\n");
  expect(box.model.requests[1].userTexts).toEqual(["keep this prompt", "again"]);
});
