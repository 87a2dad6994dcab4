import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { useBrowser } from "../support/browser.ts";
import { apiKey } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { attach } from "../support/viewer.ts";

const newVisitor = useBrowser();

test("getting started: from no model, through a plan and a change, to /diff", async () => {
  const files = { "todo.js": "export const tasks = [];\n" };
  await using server = await startServer({ model: false, files, git: true });
  const { model } = server.box;
  const added = "export function clearCompleted() {}";
  model.play([
    says("Hello! How can I help?"),
    calls("read_file", { path: "todo.js" }),
    says("Add clearCompleted to todo.js."),
    calls("edit_file", { path: "todo.js", old_string: "[];", new_string: `[];\n${added}` }),
    calls("bash", { command: "node --version", reason: "to check" }),
    says("The feature is in."),
  ]);
  await using visitor = await newVisitor({ viewport: { width: 1200, height: 800 }, colorScheme: "light" });
  const tab = await visitor.open(server.link);
  const { keyboard, mouse } = tab.page;
  const click = async (text: string, expected: string | RegExp) => {
    const { x, y } = await tab.pointAt(text);
    await mouse.click(x, y);
    await tab.waitFor(expected);
  };
  const enter = async (text: string, expected: string | RegExp) => {
    await keyboard.insertText(text);
    await keyboard.press("Enter");
    await tab.waitFor(expected);
  };

  await tab.waitFor("Set up a model");
  // The theme is `auto`, which follows the browser.
  const background = () =>
    expect.poll(() => tab.page.evaluate(`document.documentElement.style.getPropertyValue("--background")`));
  await background().toBe("#fbfaf7");
  await tab.page.emulateMedia({ colorScheme: "dark" });
  await background().toBe("#12161c");
  await keyboard.press("F4");
  await tab.waitFor("There is no model yet");
  await click("New   Clone", "› Profile Name");
  await enter("My Model", "› Provider");
  await click("OpenAI Model", "› OpenAI Model");
  await enter("scripted-model", "scripted-model");
  await click("OpenAI Base URL", "› OpenAI Base URL");
  await enter(`${model.url}/v1`, "› OpenAI API Key");
  await enter(apiKey, "› Max Context Window");
  await enter("64000", "› Max Output Tokens");
  await enter("8000", "› Streaming");
  expect(await tab.text()).not.toContain(apiKey);
  const watcher = await attach((await server.share("view")).link);

  await keyboard.press("Control+s");
  await tab.waitFor("● My Model");
  await watcher.sync();
  expect(watcher.screen.text()).not.toContain("My Model");
  await click("Close", "Code Agent · My Model");
  await watcher.screen.waitFor("My Model");
  await enter("Hello", /How can I help\?.*Done/s);

  await keyboard.type("#");
  await tab.waitFor("Q&A Agent");
  await enter("q", "Q&A Agent · My Model");
  await enter("/new", "New session");
  await enter("Plan a way to clear completed tasks.", /Add clearCompleted.*✓ Done/s);
  await click("Q&A Agent ·", "Switch agent");
  await click("Code Agent", "Code Agent · My Model");
  await enter("Implement the plan.", "Run this command?");
  await click("Approve", /The feature is in\..*✓ Done/s);
  expect(model.requests.at(-1)?.userTexts.join()).toMatch(/^Plan a way.*Implement the plan/s);
  await enter("/diff", /M todo\.js.*\+ ?export function clearCompleted/s);
  expect(await server.box.readFile("todo.js")).toContain(added);
});
