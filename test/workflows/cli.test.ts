import { appendFileSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { identifyProcess } from "../../server/base/processes.ts";
import { calls, fails, type Step, says } from "../model/index.ts";
import { apiKey, profileFor, repository, sandbox } from "../support/sandbox.ts";
import { fileOf, inARow, runJson } from "./support.ts";

test("workflows are found without being run, and run only while they are trusted", async () => {
  await using box = await sandbox({
    env: { SOME_KEY: apiKey },
    files: {
      "package.json": '{"type": "commonjs"}',
      ".icode/workflows/greet.js": "throw 'the folder wins'",
      ".icode/workflows/greet/words.ts": "\ufeffexport enum Word { Hello = 'hello' }\r\nexport type Unused = 1;\r\n",
      ".icode/workflows/greet/greet.ts": `import "../_helper";import { Word, Unused } from "./words";${inARow(
        'code("a", ({ text }: { text: string }, { emit }) => { emit("half way"); console.log("printed"); return [Word.Hello, text].join(" ") })',
        'code("b", () => process.env.SOME_KEY + " " + fs.readFileSync("../home/.icode/models/scripted.yaml", "utf8").match(/sk-.*/))',
      )}fs.appendFileSync("loads", "x"); await 0;`,
      ".icode/workflows/_helper.ts": "",
      "~/.icode/workflows/greet.ts": "",
      "~/.icode/workflows/mine.mjs": "",
    },
  });
  symlinkSync("/etc/hostname", box.path(fileOf("linked")));
  const listed = await runJson(box, "list");
  expect(listed.workflows.map(({ id, source, title }) => `${id} ${source} ${title}`)).toEqual([
    "greet workdir ",
    "mine global ",
    "demo-workflow builtin Introduce this project",
    "review-diff builtin Review the working diff",
  ]);
  expect(listed.skipped).toMatchObject([{ id: "linked", message: expect.stringContaining("is a link") }]);
  expect(await runJson(box, "run", "greet")).toMatchObject({ exit: 1, code: "workflow_untrusted" });
  expect(readdirSync(box.project)).not.toContain("loads");

  const first = await box.run(["workflow", "run", "greet", "--trust", "--input", "you"]);
  expect(first).toMatchObject({ code: 0, stdout: "hello you\n\nundefined [secret]\n" });
  expect(first.stderr).toMatch(/→ a\n {2}a: half way\n✓ a/);
  const [, session] = /session (\w+)/.exec(first.stderr);
  const second = await runJson(box, "run", "greet", "-s", session);
  expect(second).toMatchObject({
    exit: 0,
    outcome: "completed",
    outputs: [{ node_id: "a", activation_id: "a#1" }, {}],
  });
  const folder = join(box.icodeHome, "workflow-sessions", second.session_id, "workflows");
  expect(readdirSync(folder)).toHaveLength(2);
  expect(readFileSync(join(folder, second.run_id, "events.jsonl"), "utf8")).toContain('"text":"printed\\n"');
  expect(await runJson(box, "run", "mine", "-s", session)).toMatchObject({ code: "spec_changed" });

  box.writeFiles({ ".icode/workflows/_helper.ts": "// Changed." });
  expect(await runJson(box, "run", "greet")).toMatchObject({ code: "workflow_untrusted" });
  box.writeFiles({ ".icode/workflows/_helper.ts": "", ".icode/workflows/greet/notes.txt": "" });
  expect(await runJson(box, "run", "greet")).toMatchObject({ code: "workflow_untrusted" });
  expect(await box.readFile("loads")).toBe("xx");
});

test("what keeps a workflow from loading is named with its file and line", async () => {
  const cases = {
    "syntax.ts": [
      inARow('code("a", () => { const x: = 1 })'),
      /syntax\.ts:3:\d+: error: .*Unexpected token.* \[syntax_error\]/,
    ],
    "twice.js": [inARow('code("a", () => { let x; let x; })'), /twice\.js:3:\d+: error: .*already been declared/],
    "graph.ts": [
      inARow('agent("a")', 'agent("b")').replace("w.chain(...nodes);", ""),
      /graph\.ts:4:\d+: error: .*"b".* \[unreachable\]/,
    ],
    "exits.ts": ["\nprocess.exit(0)", /called process\.exit\(0\) at .*exits\.ts:2:/],
    "bound.ts": [
      inARow('agent("a", { profile: "Nobody" })', 'agent("b", { model: "none" })'),
      /"a".*\[agent_not_found\]\n.*"b".*\[model_not_found\]/,
    ],
  };
  await using box = await sandbox({
    files: Object.fromEntries(Object.entries(cases).map(([name, [text]]) => [name, text])),
  });
  for (const [name, [, said]] of Object.entries(cases)) {
    const { code, stdout } = await box.run(["workflow", "validate", name]);
    expect(stdout).toMatch(said);
    expect([code, stdout.slice(-5)]).toEqual([1, "FAIL\n"]);
  }
});

test("a node that goes wrong is named, and what came before it is kept and not run again", async () => {
  await using box = await sandbox();
  const write = (bad: string) =>
    box.writeFiles({
      [fileOf("bad")]: inARow('code("good", () => { fs.appendFileSync("runs", "x"); return "kept" })', bad),
    });
  write('code("bad", () => { throw new TypeError("no") })');
  const { run_id, ...thrown } = await runJson(box, "run", "bad", "--trust");
  expect(thrown).toMatchObject({ exit: 1, outcome: "node_failed", node_id: "bad", texts: ["kept"] });
  expect(thrown.error).toMatch(/bad\.ts:4:\d+: TypeError: no/);

  for (const [bad, outcome, reason, error] of [
    ['code("bad", () => { for (;;); }, { timeout: 0.2 })', "node_failed", "timeout", /"bad" .* endless loop/],
    [
      'code("bad", async () => { await 0; process.exit(3) })',
      "worker_lost",
      "worker_lost",
      /"bad" called process\.exit\(3\) at .*bad\.ts:4:/,
    ],
    [
      'code("bad", () => "x".repeat(5e6), { retry: { maxAttempts: 9, backoff: 99 } })',
      "node_failed",
      "value_too_large",
      /"bad" is too large/,
    ],
    ['code("bad", (_, { ask }) => ask("Well?").catch(() => "caught"))', "node_failed", "ask_unavailable", /"bad" asks/],
  ]) {
    write(bad);
    const result = await runJson(box, "resume", run_id, "--trust", "--accept-changes");
    expect(result).toMatchObject({
      exit: 1,
      outcome,
      reason,
      node_id: "bad",
      texts: ["kept"],
      error: expect.stringMatching(error),
    });
  }

  write(
    'code("bad", (_, { attempt }) => { while (attempt === 6); return "attempt " + attempt }, { timeout: 0.3, retry: { maxAttempts: 2 } })',
  );
  expect(await runJson(box, "resume", run_id, "--trust")).toMatchObject({ exit: 1, code: "source_changed" });
  expect(await runJson(box, "resume", run_id, "--trust", "--accept-changes")).toMatchObject({
    exit: 0,
    texts: ["kept", "attempt 7"],
  });
  expect(await box.readFile("runs")).toBe("x");
});

test("a killed run takes its worker along, and its agent carries on without repeating a call", async () => {
  const hang: Step = () => new Promise(() => {});
  await using box = await sandbox({
    model: [says("A plan."), calls("bash", { command: "echo once >> log" }), fails(500), hang, hang, says("Done.")],
    files: {
      "~/.icode/settings.yaml": "retry:\n  max_retries: 0\n",
      [fileOf("job")]: inARow(
        'code("spin", (value) => { fs.writeFileSync("pid", String(process.pid)); setTimeout(() => { for (;;); }); return value })',
        'agent("plan", { profile: "Explore", model: "other", instructionsSuffix: "Be terse." })',
        'agent("act")',
      ),
    },
  });
  box.writeFiles({
    "~/.icode/models/other.yaml": profileFor(box.model.url, undefined, { name: "Other", model_id: "other-model" }),
  });
  const running = box.spawn(["workflow", "run", "job", "--trust", "--input", "Fix it.", "-m", "scripted"]);
  await box.model.waitForRequest(4);
  const [, run] = /run (\w+)/.exec(await running.waitFor("↻ act"));
  expect(box.model.requests.map(({ body }) => body.model).slice(0, 2)).toEqual(["other-model", "scripted-model"]);
  expect(box.model.requests[0].raw).toContain("Be terse.");
  expect(await runJson(box, "resume", run)).toMatchObject({ code: "run_in_use" });

  const worker = Number(await box.readFile("pid"));
  expect(identifyProcess(worker)).toBeDefined();
  running.child.kill("SIGKILL");
  await expect.poll(() => identifyProcess(worker)).toBeUndefined();
  const { runs } = await runJson(box, "runs");
  expect(runs).toMatchObject([{ outcome: "orphaned" }]);
  const events = join(
    box.icodeHome,
    "workflow-sessions",
    runs[0].session_id,
    "workflows",
    runs[0].run_id,
    "events.jsonl",
  );
  appendFileSync(events, '{"at":1,"type":"fini');

  const resumed = box.spawn(["workflow", "resume", run]);
  await box.model.waitForRequest(5);
  resumed.child.kill("SIGINT");
  expect(await resumed.exited).toMatchObject({ code: 130, stdout: "Fix it.\n\nA plan.\n" });
  expect(await runJson(box, "resume", run)).toMatchObject({ exit: 0, texts: ["Fix it.", "A plan.", "Done."] });
  expect(box.model.requests.at(-1)).toMatchObject({ userTexts: ["A plan."], toolResults: [expect.any(String)] });
  expect(await box.readFile("log")).toBe("once\n");
  expect(readFileSync(events, "utf8").match(/^\{"at":\d+,"type":"began"/gm)).toHaveLength(3);
});

test("review-diff reports the findings that hold up, and loses none that could not be checked", async () => {
  const finding = (title: string) => ({ severity: "high", place: "a.js:1", title, detail: "Why." });
  const model: Step = (reply, request) => {
    const [claim] = /Off by one|Imagined|Murky|Fourth/.exec(request.userTexts[0]) ?? [];
    const verdicts = { Imagined: "REFUTED. No.", Murky: "Hard to say." };
    const list = ["Off by one", "Imagined", "Murky", "Fourth"].map(finding);
    const review = request.raw.includes("injection")
      ? "I have a bad feeling."
      : `See [1].\n\`\`\`json\n${JSON.stringify(list)}\n\`\`\``;
    return says(claim ? (verdicts[claim] ?? "**CONFIRMED**: line 1 shows it.") : review)(reply, request);
  };
  await using box = await sandbox({ model, git: true, files: { "a.js": "old\n", ".env": "" } });
  expect((await runJson(box, "run", "review-diff")).texts).toEqual(["There are no changes to review."]);
  box.writeFiles({ "a.js": "new\n", "b.js": "", ".env": "PASSWORD=1" });
  const [report] = (await runJson(box, "run", "review-diff")).texts;
  expect(report).toMatch(
    /2 confirmed, 1 refuted, 1 not settled.*Off by one.*Checked: line 1 shows it.*Fourth.*Not settled.*Murky.*bad feeling/s,
  );
  expect(report).not.toContain("Imagined");
  expect(box.model.requests).toHaveLength(7);
  expect(box.model.requests[0].userTexts[0]).toMatch(/b\.js.*\+new/s);
  expect(box.model.requests[0].raw).not.toContain("PASSWORD");
});

test("the manual's example runs, and stops at --timeout", async () => {
  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(repository, "docs/workflows.md"), "utf8"));
  await using box = await sandbox({
    git: true,
    model: [says("far ".repeat(200)), says("- Started.")],
    files: { [fileOf("notes")]: example },
  });
  expect(await runJson(box, "run", "notes", "--trust")).toMatchObject({ exit: 0, texts: ["- Started."] });
  box.model.play(() => new Promise(() => {}));
  expect((await box.run(["workflow", "run", "notes", "--timeout", "0.5"])).code).toBe(124);
});

test("hooks and telemetry hear of the run and of its agents' calls, and an external agent can be a node", async () => {
  const events = ["session_start", "workflow_run_start", "before_tool_call", "workflow_run_end", "session_end"];
  const run = { type: "shell", shell: '(tr -d "\\n" < "$ICODE_HOOK_PAYLOAD_FILE"; echo) >> "$HOME/heard"' };
  const acp = { command: process.execPath, args: [join(repository, "test/acp/puppet.cjs"), "{{HOME}}/pids", ""] };
  await using box = await sandbox({
    model: [calls("glob", { pattern: "*" }), says('await say("from afar");')],
    env: { ICODE_OTEL: "1" },
    files: {
      "~/.icode/hooks/hooks.json": JSON.stringify({
        version: 1,
        hooks: events.map((event) => ({ id: event, event, run, execution: { mode: "blocking" } })),
      }),
      "~/.icode/agents/far.yaml": JSON.stringify({ name: "far", acp }),
      "~/.icode/workflows/both.ts": inARow(
        'agent("near")',
        'agent("far", { profile: "far", instructionsSuffix: "await say(`!`)" })',
      ),
    },
  });
  const { texts, session_id, run_id } = await runJson(box, "run", "both", "--trust", "--input", "go");
  expect(texts[1]).toBe("from afar!");
  const folder = join(box.icodeHome, "workflow-sessions", session_id);
  const traces = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith("traces.jsonl"),
  );
  expect(traces.map((name) => readFileSync(join(folder, name), "utf8")).join()).toMatch(/glob/);
  const heard = (await box.readFile("~/heard"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(heard).toMatchObject(events.map((event) => ({ event, session_id, session_kind: "workflow" })));
  expect([heard[1], heard[3]]).toMatchObject([
    { run_id, workflow_id: "both", input_text: "go" },
    { run_id, outcome: "completed" },
  ]);
});
