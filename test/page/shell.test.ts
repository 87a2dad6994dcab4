import { expect, test } from "vitest";
import { says } from "../model/index.ts";
import { useBrowser } from "../support/browser.ts";
import { startServer } from "../support/server.ts";

const newVisitor = useBrowser();

test("the keys that a browser would take for itself reach the interface", async () => {
  await using server = await startServer({ model: [says("A needle.")], files: { "notes.md": "" } });
  await using visitor = await newVisitor();
  const tab = await visitor.open(server.link);
  const { keyboard, mouse } = tab.page;
  const pressed = async (key: string, expected: string | RegExp) => {
    await keyboard.press(key);
    await tab.waitFor(expected);
  };
  await tab.waitFor("Scripted");
  await tab.page.evaluate(`window.unclaimed = [];
    addEventListener("keydown", (event) => setTimeout(() => {
      if (event.ctrlKey && event.key.length === 1 && !event.defaultPrevented) unclaimed.push(event.key);
    }), true)`);
  await pressed("Control+g", "Turns and changed files");
  await keyboard.type("read @no");
  await tab.waitFor("› notes.md");
  await keyboard.press("Tab");
  await pressed("Control+o", "Row 1 of 1");
  await pressed("Control+s", "A needle.");
  await pressed("Control+r", /Earlier prompts[\s\S]*read @notes\.md/);
  await pressed("Escape", "Ctrl+Q");
  await pressed("Control+f", "Find in the conversation");
  await pressed("Escape", "Ctrl+Q");
  const { x, y } = await tab.pointAt("Context");
  await mouse.click(x, y);
  await tab.waitFor("Token Usage");
  await pressed("Control+g", /^(?![\s\S]*Token Usage)/);
  await keyboard.type("!echo mine$?\n");
  await tab.waitFor("mine0");
  expect(await tab.page.evaluate("unclaimed")).toEqual([]);
});
