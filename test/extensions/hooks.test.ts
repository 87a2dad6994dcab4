import { existsSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { drive, heldReply } from "../agent/harness.ts";
import { calls, replies, says } from "../model/index.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { answers, example, hook, hooksFile, resultsOf, survivors, warningsOf } from "./support.ts";

const bash = (command: string) => ({ name: "bash", args: { command } });
const on = (text: string) => ({ match: { args: { command: { contains: text } } } });
const RECORD = `tr -d '\\n' < "$ICODE_HOOK_PAYLOAD_FILE" >> ~/events; echo >> ~/events`;
const recorded = async (box) =>
  (await box.readFile("~/events"))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("the manual's example validates, lists, guards and records", async () => {
  await using box = await sandbox({
    files: {
      "~/.icode/hooks/hooks.yaml": example("hooks.md", "yaml"),
      "~/.icode/hooks/refuse.sh": example("hooks.md", "sh"),
    },
    // What the tools pass over must not hide a call from its guard.
    model: [calls("bash", '\u00a0{"command": "git push --force"}'), says("Very well.")],
  });
  const [valid, listed, run] = await Promise.all([
    box.run(["hook", "validate"]),
    box.run(["hook", "list"]),
    box.run(["run", "push"]),
  ]);
  expect(valid).toMatchObject({ code: 0, stdout: "PASS\n" });
  expect(listed.stdout).toMatch(
    /global, loaded.*no-force-push +before_tool_call +blocking +\S+refuse.sh\n.*\(shell\)/s,
  );
  expect(listed.stdout).not.toContain("DIARY");
  expect(run.stderr).toContain('Blocked by the hook "no-force-push": Never force a push.');
  expect(JSON.parse(await box.readFile("~/.icode/diary.json"))).toMatchObject({
    schema: 1,
    turn: 1,
    status: "ok",
    profile: "Code",
  });
});

test("every event of a session is told in order, without our keys", async () => {
  const events =
    `session_start session_restored session_end user_prompt_submit user_interrupt before_turn after_turn before_tool_call
    after_tool_call tool_error approval_requested approval_resolved sub_agent_start sub_agent_end pre_compact`.split(
      /\s+/,
    );
  await using box = await sandbox({
    env: { A_KEY: apiKey, THEIR_KEY: "an-external-agents-key", HTTPS_PROXY: "http://127.0.0.1:9" },
    files: {
      ...hooksFile(
        ...events.map((event) =>
          hook(event, event, `test "$A_KEY$THEIR_KEY$HTTPS_PROXY" = http://127.0.0.1:9 && { ${RECORD}; }`),
        ),
      ),
      "~/.icode/agents/Other.yaml":
        'name: Other\nacp: { command: x, env: { K: "{{THEIR_KEY}}", P: "{{HTTPS_PROXY}}" } }',
      "~/.icode/agents/Boss.yaml":
        "name: Boss\ntools: { builtins: [shell] }\nsub_agents: { agents: [{ profile: Explore, tool_name: scout }] }",
    },
    model: [
      calls("scout", { prompt: "look" }),
      calls("read_file", { path: "gone" }),
      says("Nothing."),
      calls("bash", { command: "touch a" }),
      says("Done."),
      heldReply("Hm").step,
      says("Summary."),
    ],
  });
  const first = await drive(box, { agent: "Boss" }, (event, send) => {
    if (event.type === "approval") send({ type: "answer", requestId: event.request.id, approved: false });
  });
  first.prompt(`my key is ${apiKey}`);
  await first.idle();
  await first.close();
  const told = await recorded(box);
  expect(told.map(({ event }) => event).join(" ")).toBe(
    `session_start user_prompt_submit before_turn before_tool_call sub_agent_start before_tool_call after_tool_call tool_error
    sub_agent_end after_tool_call before_tool_call approval_requested approval_resolved after_tool_call after_turn session_end`.replace(
      /\s+/g,
      " ",
    ),
  );
  const { session_id } = told[0];
  expect(told[1]).toMatchObject({
    text: "my key is [secret]",
    injected: false,
    confirmation_available: true,
    cwd: box.project,
  });
  expect(told[7]).toMatchObject({
    session_id,
    profile: "Explore",
    origin: { kind: "sub_agent" },
    result: { outcome: "errored" },
  });
  expect(told[8]).toMatchObject({
    sub_agent: { name: "Explore", tool_name: "scout" },
    status: "ok",
    result_summary: "Nothing.",
  });
  expect(told[13].result).toMatchObject({ outcome: "rejected", approval_rejected: true, rejection_source: "user" });
  expect(told[14].usage.total_session_tokens).toBeGreaterThan(told[14].usage.total_tokens);

  const second = await drive(box, { session: session_id });
  second.prompt("more");
  await second.next("delta");
  second.send({ type: "interrupt" });
  await second.idle();
  await second.next("hook_run", ({ run }) => run.event === "after_turn");
  second.send({ type: "compact", instruction: "" });
  await second.idle();
  await second.close();
  const later = second.events.flatMap(({ type, run }) => (type === "hook_run" ? JSON.parse(run.payload) : []));
  const fields = (event) => later.find((each) => each.event === event);
  expect(fields("session_restored")).toMatchObject({ restored_session_id: session_id });
  expect(fields("user_interrupt")).toBeDefined();
  expect(fields("after_turn")).toMatchObject({ turn: 2, status: "interrupted" });
  expect(fields("pre_compact")).toMatchObject({ trigger: "user" });
});

test("results change calls and messages, and never stand in for approval", async () => {
  const held = heldReply("Working");
  const grep = (word: string, result: object) =>
    `if grep -q '"text": "${word}' "$ICODE_HOOK_PAYLOAD_FILE"; then ${answers(result)}; fi`;
  await using box = await sandbox({
    files: hooksFile(
      hook("rude", "user_prompt_submit", grep("rude", { action: "block", reason: "Manners." })),
      hook("sure", "user_prompt_submit", grep("go", { action: "ask", reason: "Sure?", system_reminder: "Be brief." })),
      hook(
        "swap",
        "before_tool_call",
        answers({ action: "modify", args_override: { command: "touch b" } }),
        on("echo a"),
      ),
      hook("sees", "before_tool_call", answers({ action: "allow", extra_context: "Seen." }), on("touch b")),
      hook("guard", "before_tool_call", answers({ action: "block" }), on("rm ")),
      hook("never", "before_tool_call", "touch never", on("rm ")),
      hook(
        "hide",
        "after_tool_call",
        answers({ result_override: "x".repeat(20_000), extra_context: "Hidden." }),
        on("echo c"),
      ),
    ),
    model: [replies({ calls: ["echo a", "echo c", "touch d"].map(bash) }), held.step],
  });
  const asked = [];
  const core = await drive(box, {}, ({ type, request }, send) => {
    if (type !== "approval") return;
    asked.push(request.confirms ? request.concerns[0].text : request.subject.command);
    send({
      type: "answer",
      requestId: request.id,
      approved: true,
      edited: asked.at(-1) === "touch d" ? "rm b" : undefined,
    });
  });
  core.prompt("rude words");
  expect(await core.next("returned")).toMatchObject({
    text: "rude words",
    problem: { message: 'Blocked by the hook "rude": Manners.' },
  });
  await core.idle();
  core.prompt("go");
  await core.next("delta");
  core.prompt("rude again");
  await core.next("queue");
  held.release();
  await core.next("returned");
  expect(await core.idle()).toBe("done");

  expect(asked).toEqual(['A question from the hook "sure": Sure?', "touch b", "touch d"]);
  const [swapped, hidden, edited] = resultsOf(core);
  expect(swapped).toMatch(/A hook changed the arguments to: {"command":"touch b"}]\nSeen\.$/);
  expect(hidden).toMatch(/^x+\n\[… The middle is left out.*x\n\nHidden\.$/s);
  expect(edited).toBe('Blocked by the hook "guard".');
  expect(["b", "d", "never"].map((name) => existsSync(box.path(name)))).toEqual([true, false, false]);
  expect(core.entries("prompt").map(({ text }) => text)).toEqual(["go"]);
  expect(core.entries("reminder")[0].text).toBe("Be brief.");
  expect(box.model.requests).toHaveLength(2);
});

test("a guard that hangs, crashes, floods or talks nonsense blocks, says why, and leaves nothing running", async () => {
  const quick = { execution: { timeout_seconds: 0.3 } };
  const bad = {
    hangs: ["sleep 100 & sleep 100", "did not finish within 0.3 s", quick],
    floods: ["yes", "did not finish within 0.3 s", quick],
    crashes: ["sleep 100 & echo oops > /dev/stderr; exit 3", "exited with 3"],
    babbles: [`echo '{' > "$ICODE_HOOK_RESULT"`, "not a JSON object"],
    invents: [answers({ action: "maybe" }), "an action that is none of"],
    mumbles: [answers({ decision: "block" }), 'the unknown key "decision"'],
    bloats: [`head -c 2000000 /dev/zero > "$ICODE_HOOK_RESULT"`, "limit of 1 MiB"],
    absent: ["", "exited with 127", { run: { argv: ["no-such-program"] } }],
    broods: ["true", "too long to match", { match: { args: { command: { regex: "broods (a+)+$" } } } }],
  };
  const names = Object.keys(bad);
  await using box = await sandbox({
    files: hooksFile(
      ...names.map((name) => hook(name, "before_tool_call", bad[name][0], { ...on(name), ...bad[name][2] })),
      hook("lenient", "before_tool_call", "exit 1", { ...on("fine"), execution: { on_error: "warn" } }),
      hook("asks", "before_tool_call", answers({ action: "ask" }), on("asks")),
      hook("slow", "before_tool_call", "touch begun; sleep 100", on("slow")),
    ),
    model: [
      replies({ calls: [...names, "fine", "asks"].map((name) => bash(`echo ${name} ${"a".repeat(40)}!`)) }),
      calls("bash", { command: "echo slow" }),
    ],
  });
  const core = await drive(box, { frontEnd: "cli", approval: "bypass" });
  core.prompt("go");
  await expect.poll(() => existsSync(box.path("begun"))).toBe(true);
  core.send({ type: "interrupt" });
  expect(await core.idle()).toBe("interrupted");
  const results = resultsOf(core);
  for (const [index, name] of names.entries()) {
    expect(results[index]).toMatch(new RegExp(`^Blocked by the hook "${name}": It .*${bad[name][1]}`));
    expect(warningsOf(core)[index]).toContain(bad[name][1]);
  }
  expect(results.slice(-3)).toEqual([
    expect.stringMatching(/^fine/),
    'Nobody is here to answer the hook "asks".',
    expect.stringMatching(/^Interrupted/),
  ]);
  const output = (name) => core.events.find(({ run }) => run?.hook === name).run.output;
  expect(output("crashes")).toBe("oops\n");
  expect(output("floods").length).toBeLessThanOrEqual(256 * 1024);
  expect(survivors(box)).toEqual([]);
});

test("async hooks end with the turn, forgotten ones with the session, and detached ones when they like", async () => {
  const forgotten = { execution: {} };
  const { "~/.icode/hooks/hooks.yaml": hooks } = hooksFile(
    hook("async", "before_turn", "until [ -e typed ]; do sleep 0.05; done; touch async", {
      execution: { mode: "async" },
    }),
    hook("over", "after_turn", "true"),
    hook("idle", "before_tool_call", "true", { match: { tool_kind: "shell." } }),
    hook("stuck", "before_turn", "sleep 100", forgotten),
    hook(
      "free",
      "before_turn",
      `until [ -e go ]; do sleep 0.05; done; grep -c before_turn "$ICODE_HOOK_PAYLOAD_FILE"`,
      { execution: { detach: true } },
    ),
  );
  await using box = await sandbox({
    files: { "~/.icode/hooks/hooks.yml": `${hooks}settings: { shutdown_grace_seconds: 0.1 }` },
    model: says("Hi."),
  });
  const core = await drive(box);
  core.prompt("go");
  await core.next("hook_run", ({ run }) => run.hook === "over");
  core.prompt("typed while the hook runs");
  await core.next("queue", ({ messages }) => messages[0]?.text.startsWith("typed"));
  box.writeFiles({ typed: "" });
  await core.idle();
  const awaited = existsSync(box.path("async"));
  await core.close();
  box.writeFiles({ go: "" });
  await expect.poll(() => survivors(box)).toEqual([]);
  expect(awaited).toBe(true);
  expect(warningsOf(core)).toEqual([
    expect.stringContaining('"shell." is not a kind of tool'),
    ...Array(2).fill(expect.stringContaining('"stuck" was stopped 0.1 s after the session had ended')),
  ]);
  expect(core.entries("turn_end")).toHaveLength(2);
  expect(await box.readFile("~/.icode/hooks/logs/free.log")).toBe("1\n1\n");
});

test("an invalid file fails a run, makes the TUI ask, and never takes the place of a good one", async () => {
  const broken = {
    "~/.icode/hooks/hooks.yaml": "hooks:\n  - id: a\n    event: before_tool_call\n    rnu: { shell: x }\n",
  };
  await using box = await sandbox({ files: broken, model: [says("Hi.")] });
  box.writeFiles({
    "odd.yaml": `hooks:
  - id: a
    event: after_turn
    run: { path: gone.py, cwd: "\${home}" }
    match: { tool_kind: shel, profile: Nobody }
    execution: { on_error: block }`,
  });
  const [run, valid, odd] = await Promise.all([
    box.run(["run", "hi"]),
    box.run(["hook", "validate"]),
    box.run(["hook", "validate", "odd.yaml", "--json"]),
  ]);
  expect(run).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/error: .*line 4: rnu is not a key.*hook validate/),
  });
  expect(valid).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/hooks.yaml:4: error: rnu .* \[schema]\nFAIL\n$/),
  });
  expect(JSON.parse(odd.stdout).diagnostics.map(({ line, code }) => `${line} ${code}`)).toEqual([
    ...[
      "4 missing_script",
      "4 unknown_template",
      "5 never_matches",
      "5 unknown_kind",
      "5 unknown_profile",
      "6 no_effect",
    ],
  ]);
  expect(box.model.requests).toEqual([]);

  const core = await drive(box);
  core.prompt("hi");
  const { request } = await core.next("approval");
  expect(request.concerns[0].text).toContain("Go on without its hooks?");
  core.send({ type: "answer", requestId: request.id, approved: true });
  expect(await core.idle()).toBe("done");

  for (const files of [hooksFile(hook("no", "user_prompt_submit", answers({ action: "block" }))), broken]) {
    box.writeFiles(files);
    core.send({ type: "reload" });
    core.prompt("again");
    expect((await core.next("returned")).problem.code).toBe("hook_blocked");
    await core.idle();
  }
  expect(warningsOf(core).at(-1)).toContain("Its last good hooks still apply.");

  rmSync(box.path("~/.icode/hooks/hooks.yaml"));
  symlinkSync("moved.yaml", box.path("~/.icode/hooks/hooks.yaml"));
  const linked = await drive(box);
  linked.prompt("hi");
  expect((await linked.next("approval")).request.concerns[0].text).toContain("Go on without its hooks?");
});
