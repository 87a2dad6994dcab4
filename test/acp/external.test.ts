import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { identifyProcess } from "../../server/base/processes.ts";
import { drive } from "../agent/harness.ts";
import { calls, replies, says } from "../model/index.ts";
import { apiKey, repository, type Sandbox, sandbox } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { click, ready, typed } from "../tui/helpers.ts";
import { examplesIn, install } from "./support.ts";

const script = join(repository, "test/acp/puppet.cjs");
const puppet = (more = {}, fault = "") => ({
  command: process.execPath,
  args: [script, "{{HOME}}/pids", fault],
  ...more,
});

/** An agent for each `acp` block, and a boss who can call them all. */
function team(blocks: Record<string, object>, boss = {}) {
  const agents = Object.keys(blocks).map((profile) => ({ profile, max_concurrency: 32 }));
  const all = [
    { name: "boss", sub_agents: { agents, max_total_concurrency: 32 }, ...boss },
    ...Object.entries(blocks).map(([name, acp]) => ({ name, acp })),
  ];
  return Object.fromEntries(all.map((agent) => [`~/.icode/agents/${agent.name}.yaml`, JSON.stringify(agent)]));
}

const hands = (...tasks: string[][]) => replies({ calls: tasks.map(([name, prompt]) => ({ name, args: { prompt } })) });

/** Unlike `expect.poll`, this works in a concurrent test. */
async function noneLeft(box: Sandbox) {
  const pids = (await box.readFile("~/pids")).trim().split("\n").map(Number);
  await vi.waitFor(() => expect(pids.filter(identifyProcess)).toEqual([]), 30_000);
}

// The example spends five seconds asleep, which the others use.
test.concurrent("the SDK's example agent works in a live card, and its request comes to the user", async () => {
  const args = [join(repository, "node_modules/acp-examples/dist/examples/agent.js")];
  const files = team({ example: { command: process.execPath, args } });
  await using app = await ready({
    files,
    args: ["-a", "boss"],
    model: [hands(["example", "Tidy up"]), says("All done.")],
  });
  await typed(app, "go\r", /I'll help you with that.*→ read Reading project files/s);
  await app.screen.waitFor(/example asks to be allowed: Modifying.*outside the working directory.*new-host/s);
  await typed(app, "y", "All done.");
  expect(app.model.requests[1].toolResults).toEqual([expect.stringMatching(/^Perfect! .* applied\.$/)]);
});

test.concurrent("the manual's example asks a second icode", async () => {
  const [second, careful] = examplesIn("external-agents.md", "yaml");
  const files = { "~/.icode/agents/second.yaml": second, "~/.icode/agents/careful.yaml": careful };
  await using box = await sandbox({
    files,
    model: [calls("second", { prompt: "Sound?" }), says("It is."), says("Agreed.")],
  });
  install(box);
  expect((await box.run(["run", "-a", "careful", "Check"])).stdout).toBe("Agreed.\n");
  const [, inner, last] = box.model.requests;
  expect([inner.userTexts, inner.toolNames.includes("write_file"), last.toolResults]).toEqual([
    ["Sound?"],
    false,
    ["It is."],
  ]);
});

test.concurrent("it gets only its own variables, directory and options, and every way of failing is explained", async () => {
  const look = `await say("First."); await update({ sessionUpdate: "tool_call", toolCallId: "1" });
    await raw("a banner\\n"); await update({ sessionUpdate: "from_the_future" }); await send({ id: 99, result: {} });
    await say(JSON.stringify([process.cwd(), Object.keys(process.env).sort(), process.env.PASS, chosen]));`;
  const own = { cwd: "sub", env: { PASS: "{{!echo hunter2hunter2}}" }, result_mode: "transcript" };
  const files = team({
    own: puppet({ ...own, model_id: "large", session_mode: "Plan", config_options: { fast: "true" } }),
    lax: puppet({ model_id: "huge", session_mode: "fly", best_effort_options: true }),
    strict: puppet({ session_mode: "fly" }),
    plain: puppet(),
    idle: puppet({ idle_timeout_seconds: 1 }),
    mute: puppet({ handshake_timeout_seconds: 1 }, "mute"),
    newer: puppet({}, "newer"),
    out: puppet({}, "signed-out"),
    linked: puppet({ cwd: "link" }),
    missing: { command: "no-such-agent" },
  });
  const variables = '"HOME","ICODE_ACP_SUBAGENT_DEPTH","PASS","PATH","SHELL"';
  const cases: [string, string, RegExp][] = [
    [
      "own",
      look,
      RegExp(`^First.\n\n\\["/.*/sub",\\[${variables}\\],"\\[secret\\]",\\[\\["llm","large"\\],"plan",\\["fast",true`),
    ],
    ["lax", `await say("Fine.")`, /^Fine.$/],
    ["strict", "0", /does not offer "fly" for acp.session_mode. Use one of: plan, act/],
    ["plain", `await say("Half"); console.error("Boom ${apiKey}"); process.exit(3)`, /code 3.*Boom \[secret\].*Half/s],
    ["plain", `for (;;) await raw("what?\\n")`, /does not speak the Agent Client Protocol.*what\?/s],
    ["plain", `for (;;) await say("x".repeat(1e5))`, /said over 4000000 characters/],
    ["plain", `for (;;) await raw("x".repeat(1e6))`, /a message of over 32 MiB/],
    ["plain", `throw new Error("Out of credit")`, /answered session\/prompt with an error.*Out of credit/s],
    ["plain", "return 5", /the protocol does not allow/],
    ["plain", `return "refusal"`, /refused the task/],
    ["idle", `process.on("SIGTERM", () => {}); await forever`, /silent for 1 s/],
    ["mute", "0", /did not open a session within 1 s/],
    ["newer", "0", /version 2 of the protocol/],
    ["out", "0", /wants you to sign in/],
    ["linked", "0", /outside the working directory/],
    ["missing", "0", /no-such-agent did not run/],
  ];
  const model = [hands(...cases.map(([name, task]) => [name, task])), says("Still usable.")];
  await using box = await sandbox({ files: { ...files, "sub/x": "" }, model, env: { OPENAI_ORG: "private" } });
  symlinkSync(box.home, box.path("link"));
  const { stdout, stderr } = await box.run(["run", "-q", "-a", "boss", "go"]);
  expect(box.model.requests[1].toolResults).toEqual(cases.map(([, , outcome]) => expect.stringMatching(outcome)));
  expect(stdout).toBe("Still usable.\n");
  expect(stderr).toMatch(/^(warning: lax does not offer .*\ndetail: .*\n){2}$/);
  await noneLeft(box);
});

test("its requests are judged like our own calls, and all refused under a read-only agent", async () => {
  const task = `await say([
    await ask({ kind: "execute", rawInput: { command: "npm test" } }),
    await ask({ kind: "execute", rawInput: { command: "cat .env" } }),
    await ask({ kind: "edit", content: [{ type: "diff", path: "/etc/motd", newText: "" }] }),
    await ask({ kind: "read", locations: [{ path: ".env" }] }, ["allow_once"]),
    await ask({ kind: "edit" }, ["allow_always", "reject_once"]),
  ].join())`;
  const model = (reply, request) =>
    (request.toolResults.length ? says("Done.") : hands(["plain", task]))(reply, request);
  await using box = await sandbox({ model, files: { ...team({ plain: puppet() }), ".env": "A=1" } });
  const outcome = async (options) => {
    const core = await drive(box, { agent: "boss", frontEnd: "cli", ...options });
    core.prompt("go");
    await core.idle();
    return box.model.requests.at(-1).toolResults[0];
  };
  expect(await outcome({ approval: "unattended" })).toBe("allow_once,reject_once,reject_once,cancelled,reject_once");
  expect(await outcome({ env: { ...box.env, ICODE_ACP_SUBAGENT_DEPTH: "3" } })).toContain("may be nested 3 deep");
  box.writeFiles(team({ plain: puppet() }, { tools: { shell_filter: "read_only" } }));
  expect(await outcome({ approval: "bypass" })).toBe("reject_once,reject_once,reject_once,cancelled,reject_once");
  await expect(drive(box, { agent: "plain" })).rejects.toThrow("only as a sub-agent");
});

test("as a workflow's node it needs no model, waits for the user, starts over on a retry and stops when told", async () => {
  await using box = await sandbox({ model: false, files: team({ plain: puppet({ idle_timeout_seconds: 1 }) }) });
  const node = {
    name: "n",
    sessionId: "w",
    folder: box.path("~/run"),
    canAsk: false,
    instructions: "await say(answer)",
  };
  const core = await drive(box, { frontEnd: "workflow", agent: "plain", node });
  core.prompt(`const answer = await ask({ title: "Write", content: [{ type: "diff", path: "a", newText: "b" }] });
    if (answer !== "allow_once") process.exit(1);`);
  const answer = async (approved: boolean) => {
    const { request } = await core.next("approval");
    expect(request).toMatchObject({ editable: false, subject: { kind: "change", diff: { path: "a" } } });
    // Longer than it may be silent.
    if (approved) await new Promise((resolve) => setTimeout(resolve, 1200));
    core.send({ type: "answer", requestId: request.id, approved });
    return core.idle();
  };
  expect(await answer(false)).toBe("failed");
  core.send({ type: "continue" });
  expect(await answer(true)).toBe("done");
  expect(core.entries("reply").at(-1).reply.text).toBe("allow_once");

  core.prompt(`await ask({ title: "Wait" }); await forever;`);
  await core.next("approval");
  core.send({ type: "interrupt" });
  expect(await core.idle()).toBe("interrupted");
  expect(existsSync(box.path("~/pids.cancelled"))).toBe(true);
  await noneLeft(box);
});

test("the TUI offers Retry, shows what it changed, lists it and tests it", async () => {
  const task = `if (!process.getBuiltinModule("fs").existsSync("made")) { writeFileSync("made", "x"); process.exit(9); }
    await say("Second time.")`;
  const model = [hands(["plain", task]), says("All done.")];
  await using app = await ready({
    files: team({ plain: puppet() }),
    args: ["-a", "boss"],
    model,
    rows: 40,
    env: { ICODE_OTEL: "1" },
  });
  await typed(app, "go\r", /plain failed.*exited with code 9/s);
  await typed(app, "\t\r", "All done.");
  expect(app.model.requests[1].toolResults).toEqual(["Second time."]);
  await typed(app, "/diff\r", /made/);
  await typed(app, keys.escape, "All done.");
  await typed(app, "/runtime\r", "ACP");
  click(app, "ACP");
  await app.screen.waitFor(/plain \(ACP\).*Command/s);
  click(app, "OTel");
  await app.screen.waitFor(/OpenTelemetry.*traces +~\/\.icode/s);
  await typed(app, keys.escape, "All done.");
  await typed(app, "/agents acp\r", "plain (ACP)");
  click(app, "plain (ACP)");
  await app.screen.waitFor("puppet.cjs");
  click(app, "Test");
  await app.screen.waitFor(
    /puppet 3.1.*loadSession, prompt.image.*plan, act.*small, large.*fast: true, false.*API key/s,
  );
});
