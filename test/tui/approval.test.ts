import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { summarise } from "../../server/tui/words/approval.ts";
import { calls, says } from "../model/index.ts";
import { keys } from "../support/terminal.ts";
import { click, gated, holds, ready, typed, waitForInput } from "./helpers.ts";

const shell = (command: string) => calls("bash", { command, reason: "to check" });
const QUESTION = "Run this command?";

test.concurrent("Y approves the command that is shown, and Esc leaves the question open", async () => {
  await using app = await ready({ model: [shell("touch made"), says("Made it.")] });
  app.type("go\r");
  await app.screen.waitFor((text) => text.includes(QUESTION) && app.screen.title.startsWith("?"));
  expect(app.screen.text()).toContain("$ touch made");
  app.type("\x1b[27u\ry");
  await app.screen.waitFor("Made it.");
  expect(existsSync(app.box.path("made"))).toBe(true);
});

test.concurrent("a write shows its diff, and a reason for declining reaches the model", async () => {
  const write = calls("write_file", { path: "a.txt", content: "fresh line\n" });
  await using app = await ready({ model: [write, says("Skipped.")] });
  app.type("go\r");
  await app.screen.waitFor(/Create .*a\.txt\?[\s\S]*\+ fresh line/);
  app.type("\ty not b.txt");
  await app.screen.waitFor("y not b.txt");
  click(app, "Y Approve");
  app.type("\r");
  await app.screen.waitFor("Skipped.");
  expect(existsSync(app.box.path("a.txt"))).toBe(false);
  expect(app.model.requests[1].toolResults[0]).toContain("y not b.txt");
});

test.concurrent("someone who is typing keeps typing, and answers after Tab", async () => {
  const call = gated(shell("touch made"));
  await using app = await ready({ model: [call.step, says("Left alone.")] });
  app.type("go\rand onl");
  await waitForInput(app, "and onl");
  call.release();
  await app.screen.waitFor("Tab to answer");
  let typed = "and onl";
  for (const letter of "y,n") {
    app.type(letter);
    typed += letter;
    await waitForInput(app, typed);
  }
  app.type("\tn");
  await app.screen.waitFor("Left alone.");
  await waitForInput(app, typed);
  expect(existsSync(app.box.path("made"))).toBe(false);
});

test("a sentence that starts with Y as the question opens is not an answer", async () => {
  // The pause that would make it an answer is drawn out, so that a busy machine cannot make the typist too slow.
  const slow = `const wait = setTimeout;
    globalThis.setTimeout = (act, ms, ...more) => wait(act, ms >= 350 && ms <= 800 ? ms * 100 : ms, ...more);`;
  await using app = await ready({
    files: { "slow.cjs": slow },
    env: { NODE_OPTIONS: "--require ./slow.cjs" },
    model: [shell("touch made")],
  });
  app.type("go\r");
  await app.screen.waitFor(QUESTION);
  app.type("y");
  await app.screen.waitFor(() => !app.screen.cell(app.screen.find("N Decline")).inverse);
  app.type("ou");
  await waitForInput(app, "you");
  app.type(keys.ctrl("c"));
  await app.screen.waitFor("Interrupted");
  await waitForInput(app, "you");
  expect(existsSync(app.box.path("made"))).toBe(false);
});

test.concurrent("nothing in a command can hide behind escapes, padding or blank lines", async () => {
  const command = `echo \x1b[2Ka\rb\u200bc${" ".repeat(300)}; touch padded${"\n".repeat(40)}touch last`;
  await using app = await ready({ model: [shell(command), says("Ran.")], cols: 60, rows: 24 });
  app.type("go\r");
  const text = await app.screen.waitFor(QUESTION);
  expect(text).toContain("$ echo �[2Ka�b�c");
  expect(text).toMatch(/↪ +; touch padded/);
  expect(text).toMatch(/↓ \d+ more lines/);
  app.type(keys.pageDown);
  app.wheel("down", app.screen.find("Y Approve"), 20);
  await app.screen.waitFor((text) => text.includes("touch last") && !text.includes("more line"));
  app.resize(20, 5);
  await app.screen.waitFor(/^│ +Y +N .*│$/m);
  click(app, "Y ");
  await app.screen.waitForGone(/ Y +N /);
  await app.model.waitForRequest(2);
  expect(existsSync(app.box.path("last"))).toBe(true);
});

test.concurrent("a command can be edited, or remembered with more arguments", async () => {
  const model = [shell("touch wrong"), shell("touch a"), shell("touch a b"), says("All made.")];
  await using app = await ready({ model });
  app.type("go\r");
  await app.screen.waitFor("$ touch wrong");
  app.type("e");
  await app.screen.waitFor("Edit the command");
  app.type(`${keys.ctrl("w")}right\r`);
  expect(await app.screen.waitFor("$ touch right")).not.toContain("Remember");
  app.type("y");
  expect(await app.screen.waitFor("$ touch a")).toMatch(/Run touch right +edited/);
  expect([existsSync(app.box.path("wrong")), existsSync(app.box.path("right"))]).toEqual([false, true]);

  app.type("r");
  await app.screen.waitFor(/in this session[\s\S]*trusts later edits/);
  app.type("r");
  await app.screen.waitFor("in this project");
  app.type("a");
  await app.screen.waitFor("even ones like --force");
  app.type("y");
  await app.screen.waitFor("All made.");
  expect(existsSync(app.box.path("b"))).toBe(true);
});

test.concurrent("auto mode reviews quietly, and a stray Y does not approve what it flags", async () => {
  const judge = holds('{"reason":"It was not asked for.","verdict":"flag"}');
  await using app = await ready({ model: [shell("touch made"), judge.step, says("Left alone.")] });
  click(app, "Manual approval");
  await app.screen.waitFor("Approval mode");
  click(app, "Bypass");
  await app.screen.waitFor("Bypass approval");
  app.type("/approval AUTO\r");
  await app.screen.waitFor("Auto approval");
  app.type("go\r");
  expect(await app.screen.waitFor("Reviewing")).not.toContain(QUESTION);
  expect(app.screen.title).not.toMatch(/^\?/);
  judge.release();
  await app.screen.waitFor(/Flagged · Run this command\?[\s\S]*It was not asked for\.[\s\S]*Reason/);
  app.type("y");
  // It lands in the input or in the reason, depending on how soon it came.
  await app.screen.waitFor(/(❯|Reason) +y /);
  click(app, "N Decline");
  await app.screen.waitFor("Left alone.");
  expect(existsSync(app.box.path("made"))).toBe(false);
  expect(await app.box.readFile("~/.icode/settings.yaml")).toContain("default_mode: auto");
});

test.concurrent("a question that is shown during its review needs nobody until the judge fails", async () => {
  const judge = holds("Hmm.");
  const files = { "~/.icode/settings.yaml": "approval.default_mode: auto\nui.approval.defer_while_judging: false\n" };
  await using app = await ready({ model: [shell("touch made"), judge.step], files });
  app.type("go\r");
  expect(await app.screen.waitFor("The judge is reviewing")).not.toContain("Waiting for you");
  judge.release();
  await app.screen.waitFor((text) => text.includes("could not decide") && app.screen.title.startsWith("?"));
});

test("a phone is told who asks, where, and of every warning", () => {
  const request = {
    ...{ tool: "bash", cwd: "/p", agent: "General", review: { state: "flagged", reason: "Risky." } },
    concerns: [{ kind: "sensitive", text: "It is secret." }],
    subject: { kind: "command", command: "a\u200bb", workdir: "/q" },
  };
  expect(summarise(request)).toEqual({
    question: "Flagged · General asks: Run this command? (in /q) It is secret. The judge says: Risky.",
    subject: "a�b",
  });
  const search = { kind: "web", action: "search", target: "cats", origin: "https://s.test" };
  expect(summarise({ concerns: [], subject: search })).toEqual({
    question: "Search the web? (sent to https://s.test)",
    subject: "cats",
  });
});

test("the count of rows below takes in a long line that is far down a script", async () => {
  const command = `${"echo short\n".repeat(40)}echo ${"word ".repeat(3000)}\ntouch last`;
  await using app = await ready({ cols: 80, rows: 30, model: [calls("bash", { command })] });
  await typed(app, "go\r", /↓ 2\d\d more lines/);
});
