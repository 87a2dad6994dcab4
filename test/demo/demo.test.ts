import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { repository, sandbox } from "../support/sandbox.ts";
import { launch } from "../support/terminal.ts";
import { FIX, lines } from "./lines.ts";
import { demoOptions, sampleFiles } from "./sample.ts";

test("the demo fixes the test once, and then says what it is", async () => {
  await using box = await sandbox(demoOptions(0));
  const first = JSON.parse((await box.run(["run", "--json", "anything"])).stdout);
  expect(first.result).toBe(lines.fixed.text);
  expect(await box.readFile("src/bill.js")).toContain(FIX);

  expect((await box.run(["run", "-s", first.session_id, "more"])).stdout).toContain("I'm a script, not a model");
  expect((await box.run(["run", "in a new session"])).stdout).toContain("The tests already pass");
});

test.each([
  ["a test that its edit does not fix", "test/bill.test.js", "2299", "1", lines.stillFailing],
  ["code that its edit does not match", "src/bill.js", "() => share", "(_) => share", lines.notEdited],
  ["code that does not load", "src/bill.js", "export", "exprot", lines.otherFailure],
])("the demo claims no fix for %s", async (_, path, from, to, expected) => {
  await using box = await sandbox(demoOptions(0));
  box.writeFiles({ [path]: sampleFiles[path]?.replace(from, to) ?? "" });
  expect((await box.run(["run", "anything"])).stdout.trim()).toBe(expected.text);
});

test("after a decline the demo stops, and asks again at the next prompt", async () => {
  await using app = await launch(demoOptions(0));
  app.type("fix it\r");
  await app.screen.waitFor("Run this command?");
  app.type("n");
  await app.screen.waitFor("The tests did not run");
  app.type("go on\r");
  await app.screen.waitFor("Run this command?");
  expect(await app.readFile("src/bill.js")).toBe(sampleFiles["src/bill.js"]);
});

test("the demo serves its project, and deletes it on Ctrl+C", async () => {
  const command = [process.execPath, "--import", "tsx", "test/demo/main.ts"] as const;
  await using app = await launch({ command, args: ["--port", "0", "--no-open"], cwd: repository, cols: 200 });
  const screen = await app.screen.waitFor(/http:\/\/127\.0\.0\.1:\d+\/#token=/);
  const scratch = /deletes (\S+)\./.exec(screen)?.[1] ?? "";
  expect(screen).toContain("scripted demo");
  expect(existsSync(`${scratch}/project/.git`)).toBe(true);

  app.type("\x03");
  await app.exited;
  expect(existsSync(scratch)).toBe(false);
});
