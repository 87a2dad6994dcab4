import { expect, test } from "vitest";
import { FIX } from "../demo/lines.ts";
import { demoOptions, sampleFiles } from "../demo/sample.ts";
import { type Tab, useBrowser } from "../support/browser.ts";
import { startServer } from "../support/server.ts";

const newVisitor = useBrowser();

async function clickOn(tab: Tab, text: string) {
  const { x, y } = await tab.pointAt(text);
  await tab.page.mouse.click(x, y);
}

test("the tab closes in the middle of a task, the work goes on, and the same screen is there afterwards", async () => {
  // The sample's third test waits for a file, so the tab is sure to close while the command runs.
  const held = sampleFiles["test/bill.test.js"].replace(
    'add up to the bill", () => {',
    'add up to the bill", async () => {\n  while (!(await import("node:fs")).existsSync("../go")) await setTimeout(10);',
  );
  await using server = await startServer({ ...demoOptions(0), files: { ...sampleFiles, "test/bill.test.js": held } });
  await using visitor = await newVisitor();
  const { box } = server;

  const first = await visitor.open(server.link);
  await first.waitFor("Scripted demo");
  await first.page.keyboard.type("Fix the failing test\n");
  await first.waitFor("Run this command?");
  await expect.poll(() => first.page.title()).toMatch(/^Needs you · /);
  await first.page.keyboard.press("y");
  await first.waitFor("✔ an even bill gives equal shares");
  await first.page.keyboard.type("and then");
  await first.page.keyboard.press("Shift+Enter");
  await first.page.keyboard.insertText("加上 tips ✅");
  const draft = /and then.*\n.*加上 tips ✅/;
  await first.waitFor(draft);
  await first.page.close();

  expect(await box.readFile("src/bill.js")).not.toContain(FIX);
  box.writeFiles({ "../go": "" });
  await expect.poll(() => box.readFile("src/bill.js")).toContain(FIX);

  const second = await visitor.open(server.link);
  await second.waitFor("Check the fix");
  await second.waitFor(draft);
  await clickOn(second, "Approve");
  await second.waitFor("This reply was scripted");
  await expect.poll(() => second.page.title()).not.toMatch(/^Working/);

  const third = await visitor.open(server.url);
  await third.waitFor(draft);
  await expect.poll(async () => (await third.text()) === (await second.text())).toBe(true);
});
