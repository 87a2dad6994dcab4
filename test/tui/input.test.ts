import { existsSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { fails, says } from "../model/index.ts";
import { sandbox } from "../support/sandbox.ts";
import { App, keys } from "../support/terminal.ts";
import { click, holds, inputRows, prompts, ready, waitForInput } from "./helpers.ts";

const HISTORY = "~/.icode/prompt_history.jsonl";

test("keys and Enter typed before anything is drawn are sent", async () => {
  await using box = await sandbox({ model: [says("Heard.")] });
  const app = new App(box, {});
  app.type("too early\r");
  await app.screen.waitFor("Heard.");
  expect(await prompts(app, 1)).toEqual(["too early"]);
});

test("the input edits, grows to seven rows and keeps the real cursor at the caret", async () => {
  await using app = await ready();
  app.type(`one\ntwo${keys.shiftEnter}漢字\x1b[13;5u👍🏽x${keys.left}`);
  await app.screen.waitFor("👍🏽x");
  const { x, y } = app.screen.find("👍🏽x");
  await app.screen.waitFor(() => app.screen.cursor().x === x + 2 && app.screen.cursor().y === y);
  app.type(`${keys.backspace}${keys.end} gone${keys.ctrl("w")}too\x1b\x7f${keys.up}${keys.end}${keys.ctrl("u")}three`);
  await waitForInput(app, "one\ntwo\nthree\nx");
  click(app, "wo  ");
  app.type(`!${keys.down.repeat(2)}\n5\n6\n7\n8\n9`);
  await app.screen.waitFor("↑ 2");
  expect(inputRows(app.screen.text())).toHaveLength(7);
  app.type(keys.up.repeat(8));
  await app.screen.waitFor("t!wo");
});

test("a paste is sent exactly, and one past the limit is refused", async () => {
  await using app = await ready({
    model: [says("First."), says("Second.")],
    profile: { max_context_tokens: 10_000_000 },
  });
  app.paste("\tindented\r  /not a command \x1b[2J\r");
  app.type("\r");
  await app.screen.waitFor("First.");
  expect(await prompts(app, 1)).toEqual(["\tindented\n  /not a command \x1b[2J\n"]);

  const large = "a\tline of a very large paste...\n".repeat(262_143);
  app.type("see ");
  app.paste(large);
  await waitForInput(app, "see [Pasted 262,143 lines]");
  app.paste("x".repeat(100));
  await app.screen.waitFor("past 8 MiB");
  app.type("\r");
  expect((await prompts(app, 2))[1] === `see ${large}`).toBe(true);
});

test("a mouse report or paste marker split across reads is not typed", async () => {
  await using app = await ready();
  app.type("a\x1b[<64;1");
  await waitForInput(app, "a");
  app.type("0;5Mb\x1b[20");
  await waitForInput(app, "ab");
  app.type("0~c\rd\x1b[201~");
  await waitForInput(app, "abc\nd");
});

test("history is shared between instances, survives damage and gives the draft back", async () => {
  const damaged = `\ufeff{"version":1,"text":"old"}\r\n\r\n{"version":9,"text":"future"}\n{"version":1,"te`;
  await using first = await ready({ model: [says("Sure.")], files: { [HISTORY]: damaged } });
  await using second = await ready({ box: first.box });
  first.type("newer\r");
  await first.screen.waitFor("Sure.");
  second.type(`my draft${keys.up}`);
  await waitForInput(second, "newer");
  second.type(keys.up.repeat(3));
  await waitForInput(second, "old");
  second.type(keys.down.repeat(2));
  await waitForInput(second, "my draft");
});

test("history is private, and can be turned off", async () => {
  await using off = await ready({ model: [says("One."), says("Two.")], env: { ICODE_HISTORY_DISABLE: "1" } });
  off.type("unsaved\r");
  await off.screen.waitFor("One.");
  expect(existsSync(off.box.path(HISTORY))).toBe(false);
  await using on = await ready({ box: off.box, env: { ICODE_HISTORY_DISABLE: undefined } });
  on.type("saved\r");
  await on.screen.waitFor("Two.");
  expect(statSync(on.box.path(HISTORY)).mode & 0o777).toBe(0o600);
  expect(JSON.parse(await on.readFile(HISTORY))).toMatchObject({ version: 1, text: "saved" });
});

test("commands complete; an unknown one keeps the draft; a path is a prompt", async () => {
  await using app = await ready({ model: [says("It holds programs.")] });
  app.type("/nope\r");
  await app.screen.waitFor("Unknown command /nope");
  await waitForInput(app, "/nope");
  app.type(`${keys.ctrl("u")}/usr/bin is what?\r`);
  await app.screen.waitFor("It holds programs.");
  app.type("/");
  await app.screen.waitFor(/\/new +Start a new session[\s\S]*\/sessions/);
  app.type(`n${keys.tab}`);
  await waitForInput(app, "/new");
  app.type("\r");
  await app.screen.waitForGone("It holds programs.");
  app.type("/qu\r");
  expect((await app.exited).code).toBe(0);
});

test("a message typed mid-turn queues, can be withdrawn beside a draft, and can cut in", async () => {
  await using app = await ready({ model: [holds("Thinking it over").step, says("Changed course.")] });
  app.type("start\r");
  await app.screen.waitFor("Thinking it over");
  app.type("also this\r");
  await app.screen.waitFor(/Queued +also this +Send now/);
  app.type(`draft${keys.escape}`);
  await waitForInput(app, "also this\ndraft");
  app.type("s\r");
  await app.screen.waitFor(/Queued +also this drafts/);
  click(app, "Send now");
  await app.screen.waitFor("Changed course.");
  expect((await prompts(app, 2)).join()).toContain("also this\ndrafts");
});

test("the button interrupts, continues and retries, and the title follows", async () => {
  await using app = await ready({
    model: [holds("Half way").step, fails(400, "no"), fails(503, "busy", { "retry-after": "50" }), says("Finished.")],
  });
  app.type("go\r");
  await app.screen.waitFor("Half way");
  await app.screen.waitFor(() => /^[◐◓◑◒] go/.test(app.screen.title));
  click(app, "Interrupt  │");
  await app.screen.waitFor("Continue  │");
  app.type("\r");
  await app.screen.waitFor((text) => text.includes("Retry  │") && app.screen.title.startsWith("✗"));
  click(app, "Retry  │");
  await app.screen.waitFor(/Retry 1\/10 in \d+s.*\n.*failed or is overloaded/);
  app.type("\r");
  await app.screen.waitFor((text) => text.includes("Finished.") && app.screen.title === "✓ go · icode");
});

test("Ctrl+C clears the draft, then interrupts, then exits on the second press", async () => {
  await using app = await ready({ model: [holds("Busy").step] });
  app.type("go\r");
  await app.screen.waitFor("Busy");
  app.type(`precious${keys.ctrl("c")}`);
  await app.screen.waitFor("Draft cleared");
  app.type(keys.ctrl("z"));
  await waitForInput(app, "precious");
  app.type(keys.ctrl("c").repeat(2));
  await app.screen.waitFor("Continue");
  app.type(keys.ctrl("c"));
  await app.screen.waitFor("again to exit");
  app.type(keys.ctrl("c"));
  expect((await app.exited).code).toBe(0);
});

test("with no model, set-up saves one without drawing the key, and keeps the prompt", async () => {
  await using app = await ready({ model: false });
  app.model.play([says("Hello there.")]);
  const key = "sk-typed-into-the-form";
  app.type(`my task${keys.escape}`);
  await app.screen.waitForGone("Set up a model");
  app.type(`\r${keys.up}\rnonsense\r`);
  app.paste(` ${key}\r`);
  app.type("\rlocal-model\r");
  await app.screen.waitFor("starts with http://");
  app.type(`${keys.ctrl("u")}${app.model.url}/v1\r\r\r`);
  await app.screen.waitForGone("Set up a model");
  await waitForInput(app, "my task");
  expect(app.model.requests).toHaveLength(0);
  app.type("\r");
  await app.screen.waitFor("Hello there.");
  expect(app.model.requests[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(app.output).not.toContain("typed-into");
});
