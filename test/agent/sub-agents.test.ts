import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { calls, fails, replies, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { keys } from "../support/terminal.ts";
import { ready } from "../tui/helpers.ts";
import { drive } from "./harness.ts";

const task = (name: string, prompt: string) => ({ name, args: { description: `Task ${prompt}`, prompt } });
/** Gives each conversation its own steps, by its first message. */
const byPrompt = (scripts) => (reply, request) => scripts[request.userTexts[0]].shift()(reply, request);

test("sub-agents run side by side within both limits, each with its own conversation", async () => {
  const boss = `name: boss
sub_agents:
  max_total_concurrency: 3
  agents: [{ profile: Explore, tool_name: a, max_concurrency: 2 }, { profile: General, tool_name: b }]`;
  const names = ["a1", "a2", "a3", "a4", "b1", "b2"];
  const running = new Map();
  const unfinished = new Set(names);
  const seen = [];
  // One ends only when no more may start, so a limit that was too low would hang here.
  const endOldest = () => {
    const of = (letter) => [...unfinished].filter((name) => name[0] === letter).length;
    if (!running.size || running.size < Math.min(3, Math.min(2, of("a")) + of("b"))) return;
    const [[name, release]] = running;
    running.delete(name);
    unfinished.delete(name);
    release();
    endOldest();
  };
  const worker = async (reply, { userTexts: [name] }) => {
    await new Promise((resolve) => {
      running.set(name, resolve);
      seen.push([...running.keys()]);
      endOldest();
    });
    reply.text(`Result of ${name}`);
  };
  const scripts = Object.fromEntries(names.map((name) => [name, [worker]]));
  scripts.go = [replies({ calls: names.map((name) => task(name[0], name)) }), says("All in.")];
  await using box = await sandbox({ model: byPrompt(scripts), files: { "~/.icode/agents/boss.yaml": boss } });
  expect((await box.run(["run", "-a", "boss", "go"])).stdout).toBe("All in.\n");
  expect(Math.max(...seen.map((now) => now.length))).toBe(3);
  expect(Math.max(...seen.map((now) => now.filter((name) => name[0] === "a").length))).toBe(2);
  expect(box.model.requests.at(-1).toolResults).toEqual(names.map((name) => `Result of ${name}`));
  const [id] = readdirSync(box.path("~/.icode/sessions")).filter((name) => name.length === 36);
  expect(readdirSync(box.path(`~/.icode/sessions/${id}/agents`)).filter((name) => name.length === 36)).toHaveLength(6);
});

test("a sub-agent has no memory or questions, keeps to its step limit, and reports its steps", async () => {
  const read = replies({ text: "Looking.", calls: [{ name: "read_file", args: { path: "a.txt" } }] });
  const scripts = {
    go: [
      replies({ calls: [task("explore_agent", "quiet")] }),
      replies({ calls: [task("general_agent", "endless")] }),
      says("Done."),
    ],
    quiet: [read, says(" ")],
    endless: [read, read],
  };
  const files = { "a.txt": "a", "AGENTS.md": "House rules", "~/.icode/settings.yaml": "agent.worker_max_turns: 2" };
  await using box = await sandbox({ model: byPrompt(scripts), files });
  const { stderr } = await box.run(["run", "go"]);
  expect(stderr).toContain("↳ read_file a.txt");
  const child = box.model.requests.findLast(({ userTexts }) => userTexts[0] === "endless");
  expect(child.system).not.toContain("House rules");
  expect(child.toolNames.filter((name) => /ask_user|todo_write|_agent/.test(name))).toEqual([]);
  expect(box.model.requests.at(-1).toolResults).toEqual([
    "Looking.",
    expect.stringMatching(/failed.*agent.worker_max_turns/),
  ]);
});

test("its approvals reach the user, and a failure waits for Retry or Abort", async () => {
  const refuse = fails(400, { error: { message: "No such luck" } });
  const scripts = {
    go: [
      replies({ calls: [task("general_agent", "one")] }),
      replies({ calls: [task("explore_agent", "two")] }),
      says("Finished."),
    ],
    one: [calls("bash", { command: "echo ran >> count" }), refuse, says("Counted.")],
    two: [refuse],
  };
  await using app = await ready({ model: byPrompt(scripts), rows: 40 });
  app.type("go\r");
  await app.screen.waitFor("Run this command?");
  app.type("y");
  await app.screen.waitFor(/→ bash echo ran.*General failed.*No such luck/s);
  await expect.poll(() => app.output).toContain("\x1b]2;! ");
  app.type("\t\r");
  await app.screen.waitFor("Explore failed");
  app.type(`\t${keys.down}\r`);
  await app.screen.waitFor("Finished.");
  expect(await app.readFile("count")).toBe("ran\n");
  expect(app.model.requests.at(-1).toolResults).toEqual(["Counted.", expect.stringContaining("The sub-agent failed")]);
});

test("an interrupt stops a sub-agent that runs, one that waits its turn and one that has failed", async () => {
  const hang = (reply) => reply.closed;
  const scripts = {
    go: [replies({ calls: [..."01234"].map((name) => task("explore_agent", name)) })],
    0: [fails(400)],
    1: [hang],
    2: [hang],
    3: [hang],
  };
  await using box = await sandbox({ model: byPrompt(scripts) });
  const core = await drive(box);
  core.prompt("go");
  await core.next("sub_agent_failed");
  await box.model.waitForRequest(5);
  core.send({ type: "interrupt" });
  await core.next("failure_settled");
  expect(await core.idle()).toBe("interrupted");
  expect(core.entries("tool_result").map(({ result }) => result.status)).toEqual(Array(5).fill("interrupted"));
});
