import { expect, test } from "vitest";
import { calls, says } from "../model/index.ts";
import { type Tab, useBrowser } from "../support/browser.ts";
import { startServer } from "../support/server.ts";

const newVisitor = useBrowser();
const tabs = (tab: Tab) => tab.page.getByRole("navigation", { name: "Terminals" }).getByRole("link");
const listed = (tab: Tab) => expect.poll(() => tabs(tab).evaluateAll((links) => links.map((link) => link.ariaLabel)));

test("terminals are opened, switched, renamed and closed, and each tab returns to its own after a kill", async () => {
  await using server = await startServer({
    model: [calls("bash", { command: "touch made", reason: "to make it" }), says("Done.")],
    env: { ICODE_THEME: "light" },
  });
  await using visitor = await newVisitor();
  const tab = await visitor.open(server.link);
  const { page } = tab;
  await tab.waitFor("Scripted");
  await page.locator("html.light").waitFor({ state: "attached" });
  await page.keyboard.type("Make a file\n");
  await listed(tab).toEqual(["Make a file, project, Needs you"]);
  const agent = page.url();
  const bar = await page.locator("#bar").boundingBox();
  expect(bar?.height).toBeLessThanOrEqual(32);
  expect((await tab.box()).y).toBeGreaterThanOrEqual(bar?.height ?? 0);

  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Control+`", "ArrowRight", "Enter", "ArrowDown", "Enter");
  await listed(tab).toEqual(["Make a file, project, Needs you", expect.stringMatching(/^\w+, project, Idle$/)]);
  await tab.waitFor(/^\S*[$#]/);
  const shell = page.url();
  expect(shell).not.toBe(agent);
  await page.keyboard.type("echo $((6 * 7)) in $PWD\n");
  await tab.waitFor(`42 in ${server.box.project}`);

  const name = "<b>db</b> & co";
  await press("Control+`", "F2");
  await page.keyboard.type(`${name}\n`);
  await listed(tab).toContain(`${name}, project, Idle`);
  await tab.shows(name);
  await page.goBack();
  await tab.waitFor("Run this command?");
  await page.goForward();
  await tab.waitFor("42 in");
  expect(await page.evaluate(() => performance.getEntriesByType("navigation")[0]?.name)).not.toContain("?t=");

  // A narrow window has a list in place of the tabs.
  const other = await visitor.open(shell);
  await other.page.setViewportSize({ width: 390, height: 700 });
  await other.button("All terminals").click();
  await other.button(/^Make a file.*Needs you$/).click();
  await other.page.setViewportSize({ width: 1000, height: 640 });
  await other.waitFor("Run this command?");
  await server.stop("SIGKILL");
  await tab.shows("Offline");
  await server.start();
  for (const each of [tab, other]) await each.live();
  await other.waitFor("Run this command?");
  // Not the title: that may hold an alert, if the approval was asked again before the other tab was back.
  await listed(tab).toEqual(["Make a file, project, Needs you", `${name}, project, Idle`]);
  expect([page.url(), other.page.url()]).toEqual([shell, agent]);

  await press("Control+`", "ArrowLeft", "Delete");
  await tab.shows("The agent is waiting for an answer");
  await tab.button("Close terminal").click();
  await other.shows("This terminal was closed");
  expect((await other.text()).trim()).toBe("");
  await listed(other).toEqual([`${name}, project, Idle`]);
  await other.page.reload();
  await tabs(other).click();
  await other.titled(name);

  await page.keyboard.type("exit 0");
  await tab.waitFor("exit 0");
  await page.keyboard.press("Enter");
  await tab.shows("The shell has exited");
  await tab.menu("Close terminal");
  await tab.shows("No other is open");
  await tab.button("New agent").click();
  await tab.waitFor("Scripted");
});
