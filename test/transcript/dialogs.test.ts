import { expect, test } from "vitest";
import { replies, says } from "../model/index.ts";
import { useBrowser } from "../support/browser.ts";
import { startServer } from "../support/server.ts";
import { keys } from "../support/terminal.ts";
import { click, ready } from "../tui/helpers.ts";
import { copies } from "./clipboard.ts";

const newVisitor = useBrowser();
const F8 = "\x1b[19~";

test("every form of /copy, and the button, give the source", async () => {
  const looks = replies({ text: "Let me *look*.", calls: [{ name: "read_file", args: { path: "a.txt" } }] });
  await using app = await ready({ files: { "a.txt": "a" }, model: [looks, says("**First** $x^2$"), says("Second")] });
  app.type("/copy\r");
  await app.screen.waitFor("no such message");
  app.type("one\r");
  await app.screen.waitFor(/First x²[\s\S]*Done in/);
  await copies(app, () => app.drag({ x: 95, y: app.screen.find("First").y }), "**First** $x^2$");
  app.type("two\r");
  await app.screen.waitFor(/Second[\s\S]*Done in/);
  const forms = {
    "": "Second",
    "2": "**First** $x^2$\n\nSecond",
    agent: "Second",
    "agent all": "Let me *look*.\n\n**First** $x^2$\n\nSecond",
    user: "two",
    "USER 9": "one\n\ntwo",
    all: "## User\n\none\n\n## Agent\n\nLet me *look*.\n\n## Agent\n\n**First** $x^2$\n\n## User\n\ntwo\n\n## Agent\n\nSecond",
  };
  for (const [form, expected] of Object.entries(forms)) await copies(app, () => app.type(`/copy ${form}\r`), expected);
  await app.screen.waitFor("5 messages sent");
  app.type("/copy 0\r");
  await app.screen.waitFor("Use /copy [N]");
});

test("a diagram opens in full by mouse and by keyboard, and scrolls both ways", async () => {
  const wide = `sequenceDiagram\n${Array.from({ length: 14 }, (_, n) => `Peer${n}->>Peer${n + 1}: step ${n}`).join("\n")}`;
  const text = ["graph TD\nSmall-->One", wide].map((source) => `\`\`\`mermaid\n${source}\n\`\`\``).join("\n");
  await using app = await ready({ model: [says(text)] });
  app.type("/diagram\r");
  await app.screen.waitFor("There is no diagram");
  app.type("go\r");
  await app.screen.waitFor(/Only a part fits[\s\S]*Done in/);
  click(app, "Open full diagram");
  expect(await app.screen.waitFor(/─ Diagram ─[\s\S]*step 0/)).not.toContain("Peer14");
  app.type(keys.end + keys.pageDown);
  await app.screen.waitFor(/step 13[\s\S]*Peer14/);
  click(app, "←");
  await app.screen.waitForGone("Peer14");
  await copies(app, () => app.type("c"), wide);
  app.type(keys.escape);
  await app.screen.waitFor("Done in");
  app.type("/diagram\r");
  await app.screen.waitFor("Diagram 2/2");
  app.type("p");
  await app.screen.waitFor(/Diagram 1\/2[\s\S]*│ Small │/);
  app.type("s");
  await app.screen.waitFor("Small-->One");
  app.resize(20, 5);
  app.type("s");
  await app.screen.waitFor(/│ Small │.*\n.*\n╰.*↓/);
});

test("the manual has a tree, links, back and search, by keyboard and by mouse", async () => {
  await using app = await ready({ cols: 120, rows: 40 });
  const at = (page: string) => app.screen.waitFor(`Manual › ${page} ─`);
  app.type(F8);
  // The source breaks its lines elsewhere.
  expect(await at("What icode is")).toContain("runs commands");
  app.type("\t\r");
  await at("Getting started");
  app.type(keys.backspace);
  await at("What icode is");
  app.type(keys.left + keys.down);
  await at("Getting started");
  click(app, "icode serve");
  await at("Serving");
  click(app, "Back");
  await at("Getting started");
  click(app, "Every day");
  await app.screen.waitFor("Reading and copying");
  click(app, "Reading and copying");
  await app.screen.waitFor("is xⁿ⁺¹");
  app.type("/openssl RAND");
  await app.screen.waitFor("Serving › The token");
  app.type("\r");
  expect(await at("Serving")).toMatch(/│ {2}The token[\s\S]*openssl rand/);
  app.type(keys.escape);
  await app.screen.waitFor("What shall we work on?");
});

test("in Chinese and a narrow window, the tree and the page take turns, and other pages are in English", async () => {
  await using app = await ready({ cols: 60, rows: 20, env: { LANG: "zh_CN.UTF-8", LC_ALL: "zh_CN.UTF-8" } });
  app.type("/hel");
  await app.screen.waitFor("打开使用手册");
  app.type("\r");
  await app.screen.waitFor(/目录[\s\S]*icode 是什么/);
  app.type("\r");
  await app.screen.waitFor("编程智能体");
  app.type("\t\t\r");
  await app.screen.waitFor(/Agents[\s\S]*此页仅有英文版/);
  app.resize(20, 5);
  app.type("/令牌");
  await app.screen.waitFor("› 运行服务");
  app.type(F8);
  await app.screen.waitForGone("使用手册");
});

test("the copy button, the full diagram and the manual work through the page", async () => {
  const text = "**Here** $x^2$\n```mermaid\ngraph TD\nA-->B\n```";
  await using server = await startServer({ model: [says(text)] });
  await using visitor = await newVisitor({ permissions: ["clipboard-read", "clipboard-write"] });
  const tab = await visitor.open(server.link);
  const { keyboard, mouse } = tab.page;
  const clickOn = async (words: string, row = words) => {
    await mouse.click((await tab.pointAt(words)).x, (await tab.pointAt(row)).y);
  };
  await tab.waitFor("Scripted");
  await keyboard.type("go\n");
  await tab.waitFor(/Here x² +copy[\s\S]*Open full diagram/);
  await clickOn("copy", "Here x²");
  await expect.poll(() => tab.page.evaluate(() => navigator.clipboard.readText())).toBe(text);
  await clickOn("Open full diagram");
  await tab.waitFor("─ Diagram ─");
  await keyboard.press("Escape");
  await tab.waitFor("Open full diagram");
  await keyboard.press("F8");
  await clickOn("Getting started goes");
  await tab.waitFor("Manual › Getting started");
});
