import { chmodSync, cpSync, existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { heldReply } from "../agent/harness.ts";
import { calls, fails, replies, says } from "../model/index.ts";
import { apiKey, icode, sandbox } from "../support/sandbox.ts";
import { launch } from "../support/terminal.ts";

const lookThenAnswer = [
  replies({ text: "Looking.", calls: [{ name: "read_file", args: { path: "a" } }] }),
  says("Apple."),
];
const jsonLines = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("stdout holds the answer alone, and stderr tells the story", async () => {
  await using box = await sandbox({ files: { a: "apple" }, model: lookThenAnswer });
  const { code, stdout, stderr } = await box.run(["run", "what is in a?"]);
  expect([code, stdout]).toEqual([0, "Apple.\n"]);
  expect(stderr.trimEnd().split("\n")).toEqual([
    expect.stringMatching(/^• Code Agent · Scripted · session [0-9a-f]{12} · \/.*project$/),
    "Looking.",
    "→ read_file a",
    expect.stringMatching(/^✓ read_file a \(.*s\)$/),
    expect.stringMatching(/^• .*s · 1 tool call · session [0-9a-f]{12}$/),
  ]);
});

test("--quiet, --json and --events", async () => {
  await using box = await sandbox({ files: { a: "apple" } });
  const run = (flag: string) => {
    box.model.play(lookThenAnswer);
    return box.run(["run", flag, "go"]);
  };
  expect(await run("-q")).toMatchObject({ stdout: "Apple.\n", stderr: "" });

  const json = await run("--json");
  expect(json.stderr).toBe("");
  const result = JSON.parse(json.stdout);
  expect(result).toMatchObject({ result: "Apple.", session_id: expect.any(String), duration: expect.any(Number) });
  expect(result.usage.input).toBeGreaterThan(0);

  const events = jsonLines((await run("--events")).stdout);
  expect(events.flatMap(({ entry }) => entry?.type ?? [])).toEqual([
    "prompt",
    "reply",
    "tool_start",
    "tool_result",
    "reply",
    "turn_end",
  ]);
  expect(events.flatMap(({ type, text }) => (type === "delta" ? text : [])).join("")).toBe("Looking.Apple.");
});

test("the prompt comes from stdin or from a task file in the working directory", async () => {
  await using box = await sandbox({ model: says("Ok."), files: { "sub/task.md": "\ufefffrom\r\nfile\r\n" } });
  await box.run(["run"], { stdin: "piped\n" });
  await box.run(["run", "-"], { stdin: "dash" });
  await box.run(["run", "-C", "sub", "-t", "task.md"]);
  expect(box.model.requests.map(({ userTexts }) => userTexts[0])).toEqual(["piped", "dash", "from\nfile"]);
});

test.each([
  [["-t", "missing.md"], "task_file_not_found"],
  [["-t", "/dev/zero"], "prompt_too_large"],
  [[], "empty_prompt"],
  [["-C", "missing", "x"], "not_found"],
  [["-C", "file", "x"], "not_a_directory"],
  [["-s", "../..", "x"], "session_not_found"],
  [["-a", "nobody", "x"], "agent_not_found"],
  [["-m", "nothing", "x"], "model_not_found"],
])("run %j fails with %s and leaves no session", async (args, code) => {
  await using box = await sandbox({ files: { file: "" } });
  const outcome = await box.run(["run", "--json", ...args]);
  expect(outcome).toMatchObject({ code: 1, stdout: "" });
  expect(JSON.parse(outcome.stderr)).toEqual({ code, error: expect.any(String) });
  expect(existsSync(box.path("~/.icode/sessions"))).toBe(false);
});

test.each([
  ["run --json x -t y", "not both"],
  ["run --timeout soon x", "Give seconds"],
  ["run --max-turns 0 x", "1 or more"],
  ["run --approval auto x", "bypass"],
  ["serve --port 70000", "0 to 65535"],
  ["-C . run x", "Put options after it"],
  ["fix it", "icode run"],
])("icode %s is a usage error", async (line, hint) => {
  await using box = await sandbox();
  expect(await box.run(line.split(" "))).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(hint) });
});

test("a model failure gives a cause and a detail, and no stack trace", async () => {
  await using box = await sandbox({ model: [fails(401, { error: { message: `Incorrect key ${apiKey}` } })] });
  const { code, stdout, stderr } = await box.run(["run", "-q", "go"]);
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^error: .*key.*\ndetail: .*Incorrect key \[secret\].*\n$/);
});

test("a retry is announced, and its reply joins what had arrived", async () => {
  const broken = (reply) => {
    reply.text("First half,");
    reply.cut();
  };
  await using box = await sandbox({ model: [broken, says(" second half.")] });
  const running = box.spawn(["run", "go"]);
  const { stdout, stderr } = await running.exited;
  expect(stderr).toContain("↻ Retrying in 3s (1 of 10).");
  expect(stdout).toBe("First half, second half.\n");
});

test("ordinary calls run; sensitive ones and outside writes need --approval bypass", async () => {
  const work = replies({
    calls: [
      { name: "bash", args: { command: "touch made" } },
      { name: "read_file", args: { path: ".env" } },
      { name: "write_file", args: { path: "../outside", content: "x" } },
    ],
  });
  await using box = await sandbox({ files: { ".env": "A=unguessable" }, model: [work, says("."), work, says(".")] });
  expect((await box.run(["run", "-q", "go"])).stderr.match(/warning: Refused.*--approval bypass/g)).toHaveLength(2);
  expect([existsSync(box.path("made")), existsSync(box.path("../outside"))]).toEqual([true, false]);
  expect(box.model.requests[1].raw).not.toContain("unguessable");
  await box.run(["run", "--approval", "bypass", "go"]);
  expect(box.model.requests[3].raw).toContain("unguessable");
  expect(await box.readFile("../outside")).toBe("x");
});

test("--timeout, --max-turns and Ctrl+C stop the run with their own codes", async () => {
  await using box = await sandbox({ model: heldReply("Thinking").step });
  expect((await box.run(["run", "--timeout", "0.3", "go"])).code).toBe(124);

  const running = box.spawn(["run", "--events", "go"]);
  await running.waitFor("Thinking");
  running.child.kill("SIGINT");
  const interrupted = await running.exited;
  expect(interrupted.code).toBe(130);
  expect(interrupted.stdout).toContain('"outcome":"interrupted"');

  box.model.play(calls("glob", { pattern: "*" }));
  const before = box.model.requests.length;
  const limited = await box.run(["run", "--json", "--max-turns", "2", "go"]);
  expect([limited.code, JSON.parse(limited.stderr).code, box.model.requests.length - before]).toEqual([
    1,
    "max_turns",
    2,
  ]);
});

test("control characters are shown as � on a terminal, and are untouched in a pipe", async () => {
  const answer = "a\x1b[2Jb";
  await using app = await launch({ args: ["run", "-q", "go"], model: says(answer) });
  await app.screen.waitFor("a�[2Jb");
  await using box = await sandbox({ model: says(answer) });
  expect((await box.run(["run", "go"])).stdout).toBe(`${answer}\n`);
});

test("the lists, the version and the help", async () => {
  // A global install from a clone runs the built file itself.
  expect(statSync(icode[1]).mode & 0o111).toBe(0o111);
  await using box = await sandbox({ files: { "~/.icode/models/bad.yaml": "name: [" } });
  const models = await box.run(["model", "list"], { env: { ICODE_MODEL_PROFILE: "scripted" } });
  expect(models.stdout).toMatch(
    /^Active +ID +Name +Provider +API +Model +Context +Flags\n\* +scripted +Scripted +openai/,
  );
  expect(models.stderr).toContain("bad.yaml");
  expect((await box.run(["agent", "list"])).stdout).toMatch(
    /^Default +Name +Display Name +Model\n\* +Code +Code Agent +active\n +QA +Q&A Agent +active\n$/,
  );
  expect((await box.run(["--version"])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(await box.run(["--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("icode serve") });
});

test("bytecode is kept between starts, mended when it is damaged, and never taken from a folder that others can write to", async () => {
  await using box = await sandbox({ files: { "~/tmp/keep": "" } });
  const folder = box.path(`~/tmp/icode-code-${process.getuid()}-${process.version}`);
  const start = async () => {
    expect((await box.run(["--version"], { env: { TMPDIR: box.path("~/tmp") } })).stdout).toMatch(/^\d/);
    return readdirSync(folder).map((name) => statSync(`${folder}/${name}`));
  };
  const inodes = (files) => files.map(({ ino }) => ino);
  const damage = () => readdirSync(folder).map((name) => writeFileSync(`${folder}/${name}`, "junk"));
  const first = await start();
  expect(first.length).toBeGreaterThan(0);
  expect(inodes(await start())).toEqual(inodes(first));
  damage();
  expect((await start()).every(({ size }) => size > 4)).toBe(true);
  damage();
  chmodSync(folder, 0o777);
  expect((await start()).every(({ size }) => size === 4)).toBe(true);
  // Node's recursive mkdir never returns from such a folder.
  expect((await box.run(["--version"], { env: { TMPDIR: "/proc/none" } })).stdout).toMatch(/^\d/);
});

test("a part that an upgrade has removed is named as the cause", async () => {
  await using box = await sandbox({ model: [says("Hi.")] });
  const filter = (path: string) => !/\/(web|connect-[\w-]+\.cjs)$/.test(path);
  cpSync(dirname(icode[1]), box.path("~/dist"), { recursive: true, filter });
  const { code, stderr } = await box.run(["run", "hi"], { command: [icode[0], box.path("~/dist/icode.cjs")] });
  expect(stderr).toContain("A part of icode is gone, as happens after an upgrade.");
  expect(code).toBe(1);
});
