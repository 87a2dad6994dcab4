import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chinese } from "../../web/words/chinese.ts";
import { useBrowser } from "../support/browser.ts";
import { repository } from "../support/sandbox.ts";
import { useScene } from "./scene.ts";

const scene = useScene(useBrowser());

test("the page and its shells follow the TUI's theme, and an English reader downloads no Chinese", async () => {
  const { open, puppet, visitor, id } = await scene();
  const tab = await open();
  const colour = (name: string) =>
    expect.poll(() => tab.page.evaluate(`document.documentElement.style.getPropertyValue("${name}")`));
  const theme = (background: string) =>
    puppet.do({ up: { type: "theme", dark: false, background, foreground: "#101010", primary: "#aa2200" } });
  theme("#fff8e0");
  await colour("--background").toBe("#fff8e0");
  await colour("--primary").toBe("#aa2200");
  await tab.button("New terminal").click();
  await tab.button("New shell").click();
  await tab.page.waitForURL((url) => url.searchParams.get("t") !== id);
  await tab.live();
  await colour("--background").toBe("#fff8e0");
  theme("#e0f0ff");
  await colour("--background").toBe("#e0f0ff");
  expect(visitor.requests.filter((url) => url.includes("chinese"))).toEqual([]);
});

test("a Chinese browser gets a Chinese page, from signing in to sharing", async () => {
  const { visitor, link, puppet, revoke } = await scene({ locale: "zh-CN" });
  puppet.status();
  const tab = await visitor.open(link.split("#")[0] ?? "");
  const english = async (selector: string) =>
    (await tab.page.locator(selector).innerText()).match(/[a-z]+ [a-z]+( [a-z]+)?/gi);
  await tab.shows("输入访问令牌");
  expect(await english("#sign-in")).toEqual(["icode serve url"]);
  const field = tab.page.getByLabel("令牌或链接");
  await field.fill("wrong");
  await tab.button("连接").click();
  await tab.shows("令牌未被接受");
  await field.fill(link);
  await field.press("Enter");
  await tab.waitFor("ready");
  await tab.button("共享").click();
  await tab.button("创建链接").click();
  await tab.shows("观看者链接，有效至");
  expect(await english(".made")).toBeNull();
  revoke(`${(await tab.page.locator(".shares .name").innerText()).split(" · ").at(-1)}`);
  await tab.button("撤销").click();
  await tab.shows("该链接已不存在");
});

test("each translation is in use, and has the blanks of its English", () => {
  const web = join(repository, "web");
  const sources = readdirSync(web, { recursive: true, encoding: "utf8" })
    .filter((file) => /\.(ts|html)$/.test(file) && file !== "words/chinese.ts")
    .map((file) => readFileSync(join(web, file), "utf8"))
    .join("");
  const blanks = (text: string) => text.match(/\{\d\}/g)?.sort();
  for (const [english, translated] of Object.entries(chinese)) {
    expect(sources.includes(english), english).toBe(true);
    expect(blanks(translated), english).toEqual(blanks(english));
  }
});
