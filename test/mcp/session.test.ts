import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { log } from "../../server/base/log.ts";
import { mcpServerSchema } from "../../server/config/mcp-schema.ts";
import { controlNames, toolName } from "../../server/extensions/mcp/names.ts";
import { drive } from "../agent/harness.ts";
import { calls, replies, says } from "../model/index.ts";
import { allEnded } from "../serve/processes.ts";
import { apiKey, sandbox } from "../support/sandbox.ts";
import { agentWith, notes, pids, puppet } from "./support.ts";

const warnings = (core) => core.events.flatMap(({ type, problem }) => (type === "warning" ? problem : []));
const results = (core) => core.entries("tool_result").map(({ result }) => result.text);
const starts = (box) => notes(box).filter((line) => line === "initialize").length;

test("names", () => {
  expect(["a.b/c 😀", "_search"].map((name) => toolName(name, undefined))).toEqual(["a-b-c--", "_search"]);
  expect(["search", "_search", ".-_"].map((name) => toolName(name, "github"))).toEqual([
    ...["github_search", "github_search", "github"],
  ]);
  expect(controlNames({ name: "my-server" })[0]).toBe("mcp_my-2d-server_list_mcp_tools");
  expect(controlNames({ name: "a", tool_name_prefix: "p" })).toEqual([
    "p_list_mcp_tools",
    "p_load_tool",
    "p_unload_tool",
  ]);
  const [one, other] = ["1", "2"].map((end) => controlNames({ name: "服".repeat(20) + end })[0]);
  expect(one).toMatch(/^mcp_-670d-[\w-]{30}_[\da-f]{8}_list_mcp_tools$/);
  expect(one).not.toBe(other);
});

test("a server's tools ask, keep secrets, follow its list and can be undone", async () => {
  const env = { MixedCase: "{{DB_KEY}}", fromCommand: "{{!echo made-by-a-command}}" };
  await using box = await sandbox({
    env: { DB_KEY: "database-key-1234", MODEL_KEY: apiKey },
    files: {
      "sub/keep": "",
      ...agentWith([
        puppet("one", "plain", ["env", "write", "grow", "a.b", "hidden"], {
          ...{ env, cwd: "sub", description: "For my eyes", allowed_tools: ["env", "write", "grow", "grown", "a.b"] },
        }),
        puppet("twin", "plain", ["read_file", "other"], { expose_instructions: false }),
        puppet("unset", "plain", ["never"], { env: { A: "{{NOT_SET}}" } }),
        puppet("off", "plain", ["never"], { enabled: false }),
      ]),
    },
    model: [calls("env"), calls("write"), calls("a-b", { what: null }), calls("grow"), calls("grown"), says("Done.")],
  });
  const core = await drive(box, {}, (event, send) => {
    if (event.type === "approval") send({ type: "answer", requestId: event.request.id, approved: true });
  });
  expect(notes(box)).toEqual([]);
  core.prompt("Go");
  expect(await core.idle()).toBe("done");

  const [first, last] = [box.model.requests[0], box.model.requests.at(-1)];
  expect(first.toolNames.slice(-4)).toEqual(["env", "write", "grow", "a-b"]);
  expect(first.tools.at(-1).schema).toEqual({ type: "object", properties: { what: { type: "string" } } });
  expect(first.raw).not.toMatch(/For my eyes|"other"|"never"/);
  expect(first.system.match(/Pull the strings/g)).toHaveLength(1);
  expect(last.toolNames.at(-1)).toBe("grown");
  expect(core.events.filter(({ type }) => type === "approval")).toHaveLength(5);
  const seen = JSON.parse(last.toolResults[0]);
  expect(seen).toMatchObject({ cwd: box.path("sub"), HOME: box.home, MixedCase: "[secret]", fromCommand: "[secret]" });
  expect(seen).not.toHaveProperty("MODEL_KEY");
  expect(last.toolResults[2]).toBe('a.b {"what":null}');
  expect(
    warnings(core)
      .map(({ code }) => code)
      .sort(),
  ).toEqual(["mcp_name_clash", "variable_unset"]);
  core.send({ type: "undo", to: { keep: 0 }, files: "all" });
  expect((await core.next("undo_unsure")).preview.files).toMatchObject([{ name: "sub/made.txt", change: "added" }]);
});

test("on demand: nothing starts until it is listed, and each task begins afresh", async () => {
  await using box = await sandbox({
    files: agentWith([
      puppet("my-server", "plain", ["first", "second"], { use_progressive_disclosure: true }),
      puppet("b", "plain", ["x", "y"], { use_progressive_disclosure: true, always_load: ["y"], tool_name_prefix: "b" }),
    ]),
    model: [
      (reply, request) => calls("mcp_my-2d-server_list_mcp_tools", { started: starts(box) })(reply, request),
      calls("mcp_my-2d-server_load_tool", { name: "first" }),
      calls("first"),
      calls("b_load_tool", { name: "x" }),
      calls("b_unload_tool", { name: "b_x" }),
      says("Done."),
      says("Again."),
    ],
  });
  const core = await drive(box, { approval: "bypass" });
  for (const text of ["Go", "Next"]) {
    core.prompt(text);
    expect(await core.idle()).toBe("done");
  }
  const loaded = box.model.requests.map(({ toolNames }) =>
    toolNames.filter((name) => /^(first|second|b_.)$/.test(name)),
  );
  expect(loaded.map(String)).toEqual(["b_y", "b_y", "first,b_y", "first,b_y", "first,b_x,b_y", "first,b_y", "b_y"]);
  expect(core.entries("reply")[0].reply.calls[0].arguments).toBe('{"started":1}');
  expect(results(core)[0]).toMatch(/- second: Does second.*Pull the strings/s);
  expect(box.model.requests[1].system).toBe(box.model.requests[0].system);
});

test("sub-agents share a connection, a read-only one gets only what reads, and a reload reconnects", async () => {
  const shared = puppet("shared", "plain", ["read_it", "change_it"]);
  const helper = { name: "Helper", sub_agent_only: true, tools: { shell_filter: "read_only" } };
  const main = { sub_agents: { agents: [{ profile: "Helper" }] } };
  const task = { name: "Helper", args: { prompt: "Look" } };
  await using box = await sandbox({
    files: { ...agentWith([shared], main), ...agentWith([shared], helper) },
    model: [replies({ calls: [task, task] }), says("Seen."), says("Seen."), says("Done.")],
  });
  const lent = {
    ...mcpServerSchema.parse(puppet("lent", "plain", ["{{as_is}}"], { env: { NOTES: "" } })),
    isLiteral: true,
  };
  const core = await drive(box, { approval: "bypass", mcpServers: [lent] });
  const turn = async (...script) => {
    if (script.length) box.model.play([...script, says("Done.")]);
    core.prompt("Go");
    expect(await core.idle()).toBe("done");
  };
  await turn();
  expect(box.model.requests[0].toolNames.slice(-3)).toEqual(["read_it", "change_it", "--as_is--"]);
  expect(box.model.requests[1].toolNames.at(-1)).toBe("read_it");
  expect(starts(box)).toBe(1);

  box.writeFiles(agentWith([{ ...shared, tool_name_prefix: "p" }], main));
  core.send({ type: "adopt_edits" });
  await turn(calls("p_read_it"));
  expect(starts(box)).toBe(1);
  core.send({ type: "reload" });
  await turn(calls("p_read_it"));
  expect(starts(box)).toBe(2);
  await allEnded(pids(box).slice(0, 1));

  box.writeFiles({ broken: "" });
  core.send({ type: "reload" });
  await turn(calls("p_read_it"));
  expect(results(core).slice(-3)).toEqual(Array(3).fill("read_it {}"));
  expect(warnings(core).map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/code 3.*earlier connection/),
  );
  await core.close();
  await allEnded(pids(box));
});

test("servers that fail to start are explained once, come back, and leave nothing", async () => {
  await using box = await sandbox({
    files: {
      broken: "",
      ...agentWith([
        puppet("crashes", "parent", ["mended"], { env: { DB_KEY: "database-key-1234" } }),
        puppet("silent", "silent", [], { timeout: 1, cwd: "~" }),
        puppet("babbles", "babble", [], { cwd: "~" }),
        { name: "missing", transport: "stdio", command: "no-such-program" },
      ]),
    },
    model: says("Fine."),
  });
  const core = await drive(box);
  core.prompt("Go");
  expect(await core.idle()).toBe("done");
  rmSync(box.path("broken"));
  core.prompt("Again");
  expect(await core.idle()).toBe("done");
  expect(warnings(core).sort((a, b) => a.code.localeCompare(b.code))).toMatchObject([
    { message: expect.stringContaining('"crashes" exited with code 3'), detail: "No database. Key: [secret]" },
    { message: expect.stringContaining('"babbles" keeps printing what is not MCP') },
    { message: expect.stringContaining("Check that no-such-program is installed") },
    { message: expect.stringContaining('"silent" did not answer within 1 s') },
  ]);
  core.send({ type: "describe_mcp", ticket: 1 });
  expect((await core.next("answer")).value[0]).toMatchObject({
    state: "connected",
    tools: [{ name: "mended" }],
  });
  await core.close();
  await allEnded(pids(box));
});

test("calls that hang, crash, flood or garble fail clearly, and the next one works", async () => {
  const tools = ["hang", "die", "flood", "garble", "media", "shout", "freeze", "fine"];
  await using box = await sandbox({
    profile: { vision: true },
    files: agentWith([
      puppet("p", "parent", tools.slice(0, -2)),
      puppet("q", "plain", tools.slice(-2), { timeout: 2 }),
    ]),
    model: [...tools.map((name) => calls(name)), says("Done.")],
  });
  const core = await drive(box, { approval: "bypass" });
  core.prompt("Go");
  await expect.poll(() => notes(box)).toContain("tools/call hang");
  core.send({ type: "interrupt" });
  expect(await core.idle()).toBe("interrupted");
  await expect.poll(() => notes(box)).toContain("notifications/cancelled");
  core.prompt("On");
  expect(await core.idle()).toBe("done");
  const expected = [/interrupted/, /exited with code 7/, /over the limit of 32 MiB/, /answer that icode cannot use/];
  expected.push(
    /could not be decoded.*\n.*neither text nor an image/,
    /Still here/,
    /did not answer within 2 s/,
    /^fine/,
  );
  expect(results(core)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(new Set(box.model.requests.map(({ toolNames }) => String(toolNames))).size).toBe(1);
  expect(log.lines.filter(({ text }) => text === "p: noise").length).toBeLessThanOrEqual(200);
  await core.close();
  await allEnded(pids(box));
});

test("a server that ignores signals does not outlive an icode that is killed", async () => {
  await using box = await sandbox({ files: agentWith([puppet("p", "stubborn", ["hang"])]), model: [calls("hang")] });
  const running = box.spawn(["run", "Go"], { stdin: "" });
  await expect.poll(() => notes(box)).toContain("tools/call hang");
  running.child.kill("SIGKILL");
  expect(pids(box)).toHaveLength(2);
  await allEnded(pids(box));
});
