import { expect, test } from "vitest";
import { findAgent, loadAgents } from "../../server/config/agents.ts";
import { drive } from "../agent/harness.ts";
import { calls, says } from "../model/index.ts";
import { profileFor, sandbox } from "../support/sandbox.ts";
import { ready } from "../tui/helpers.ts";

const reviewer = `name: reviewer
display_name: Code Reviewer
instructions:
  - Review the diff.
  - Be kind.
tools:
  builtins: [filesystem.read, shell]
  shell_filter: read_only
approval:
  overrides: { filesystem.read: require }
`;

test("a profile as people save it reads like a clean one, and a fault names its line and key", async () => {
  await using box = await sandbox();
  const load = (text, previous = undefined) => {
    box.writeFiles({ "~/.icode/agents/reviewer.yaml": text });
    return loadAgents(box.env, previous);
  };
  const clean = await load(reviewer);
  expect(findAgent(clean, "code reviewer")).toMatchObject({
    instructions: "Review the diff.\nBe kind.",
    tools: { shell_filter: { preset: "read_only" } },
    approval: { default: "auto", overrides: { "filesystem.read": "require" } },
  });
  const messy = `\ufeff${reviewer.replace("shell_filter: read_only", "Shell-Filter: READ_ONLY").replaceAll("\n", " \r\n\r\n")}model:\n`;
  expect(await load(messy)).toEqual(clean);
  expect(await load(reviewer.replace(/^ +|(?<=^ *\w+:) /gm, (gap) => "\u00a0".repeat(gap.length)))).toEqual(clean);

  for (const [from, to, fault] of [
    ["shell_filter", "shell_filtre", "line 8: tools.shell_filtre is not a key"],
    ["require", "always", "line 10: approval.overrides.filesystem.read must be one of require, auto, skip"],
    ["shell]", "bash]", "line 7: tools.builtins.1 must be one of"],
    ["name: reviewer", "name: ../up", "line 1: name must start with"],
    ["read_only", '{ mode: blacklist, commands: "rm, mv" }', "line 8: tools.shell_filter.commands.0 holds several"],
    [reviewer, `\`\`\`yaml\n${reviewer}\`\`\`\n`, "line 1: this is a Markdown code block"],
    [": require", ":require", "line 10: a colon needs a plain space"],
    [reviewer, "", "name is missing"],
  ]) {
    const broken = await load(reviewer.replace(from, to));
    expect(() => findAgent(broken, "Reviewer")).toThrow(fault);
    expect(findAgent(await load(reviewer.replace(from, to), clean), "reviewer")).toEqual(findAgent(clean, "reviewer"));
  }
});

test("a file replaces the built-in agent of its name, which does not stand in when the file is broken", async () => {
  const files = { "~/.icode/agents/Code.yml": "name: code\ninstructions: Only talk." };
  await using box = await sandbox({ model: says("Hi."), files });
  await box.run(["run", "hello"]);
  expect(box.model.requests[0].system).toMatch(/^Only talk\./);
  expect(box.model.requests[0].toolNames).not.toContain("read_file");
  box.writeFiles({ "~/.icode/agents/Code.yml": "name: code\ntool: {}" });
  expect(await box.run(["run", "hello"])).toMatchObject({ code: 1, stderr: expect.stringContaining("is broken") });
  expect((await box.run(["run", "-a", "explore", "hello"])).stderr).toContain("only as a sub-agent");
});

test("switching agent or model keeps the conversation, and a bound model holds", async () => {
  await using box = await sandbox({
    model: [says("A plan."), calls("write_file", { path: "a", content: "" }), says("Refused."), says("Fine.")],
  });
  box.writeFiles({
    "~/.icode/models/second.yaml": profileFor(box.model.url, "anthropic", { name: "Second" }),
    "~/.icode/agents/reviewer.yaml": `${reviewer}model: { profile_id: scripted }`,
  });
  await using app = await ready({ box });
  app.type("plan it\r");
  await app.screen.waitFor("Done");
  app.type("#");
  await app.screen.waitFor(/Code .*in use.*QA .*Q&A Agent.*reviewer/s);
  expect(app.screen.text()).not.toContain("Explore");
  app.type("q\r$sec\r");
  await app.screen.waitFor("Q&A Agent · Second");
  app.type("do it\r");
  await app.screen.waitFor(/Refused\..*✓ Done/s);
  expect(box.model.requests[1]).toMatchObject({ api: "anthropic", userTexts: ["plan it", "do it"] });
  expect(box.model.requests[2].toolResults[0]).toContain('no tool named "write_file"');

  app.type("/use-agent reviewer\r/model second\r");
  await app.screen.waitFor(/bound to the model Scripted.*Code Reviewer · Scripted/s);
  app.type("and now?\r");
  expect(await box.model.waitForRequest(4)).toMatchObject({
    api: "chat_completions",
    system: expect.stringContaining("Be kind."),
  });
});

test("the TUI opens although the default model and agent are gone, and sends nothing until told where", async () => {
  const settings = "model: { profile: { active: anthropic } }\nagent: { default_profile: Gone }";
  await using box = await sandbox({ model: says("Hello there."), files: { "~/.icode/settings.yaml": settings } });
  const core = await drive(box);
  expect(core.events[0].session).toMatchObject({ agent: "Q&A Agent", model: undefined });
  expect(core.events.flatMap(({ problem }) => problem?.detail ?? [])).toEqual([
    expect.stringContaining('no agent "Gone"'),
    expect.stringContaining("ANTHROPIC_API_KEY is not set"),
  ]);
  core.send({ type: "set_agent", agent: "Code" });
  core.prompt("too soon");
  await core.next("returned");
  core.send({ type: "set_model", model: "scripted" });
  core.prompt("hello");
  await core.next("entry", ({ entry }) => entry.type === "turn_end");
  expect(box.model.requests).toMatchObject([
    { userTexts: ["hello"], toolNames: expect.arrayContaining(["write_file"]) },
  ]);
  await expect(drive(box, { frontEnd: "cli", agent: "Code" })).rejects.toThrow("no model profile");
});
