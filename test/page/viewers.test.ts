import { expect, test, vi } from "vitest";
import { HEARTBEAT_MS } from "../../shared/protocol.ts";
import { phone, type Tab, useBrowser } from "../support/browser.ts";
import { relay } from "./relay.ts";
import { TUI_MODES, useScene } from "./scene.ts";

const scene = useScene(useBrowser({ args: [] }));
const online = (tab: Tab) => tab.page.locator("#offline").waitFor({ state: "hidden" });

test("offline it says so and refuses keys; back online it shows what it missed and replays nothing", async () => {
  const { link, open, puppet, visitor } = await scene();
  using network = await relay(link);
  await visitor.context.clock.install();
  const tab = await open(network.link);
  const { page } = tab;
  // From here the page's own retries never fall due, so only the event below can bring it back.
  const settle = () => page.clock.runFor(50);
  await page.clock.pauseAt(Date.now() + 5000);
  network.cut();
  await tab.shows("Offline. Reconnecting");
  expect(await page.title()).toMatch(/^Offline · /);
  await page.keyboard.type("y\n");
  await tab.shows("what you type is not being sent");

  puppet.do({ print: "Run it?" });
  network.mend();
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await online(tab);
  await expect.poll(() => settle().then(() => tab.text())).toMatch(/^ready\nRun it\?\s*$/);
  await page.keyboard.type("y");
  await tab.shows("Check the screen");
  await page.clock.runFor(1000);
  await page.keyboard.type("n");
  expect(await puppet.typed("n")).toBe("n");
});

test("a silent link is noticed by the missing heartbeat or an unanswered key, and retried until it is back", async () => {
  const { link, open, puppet, visitor } = await scene();
  using network = await relay(link);
  await visitor.context.clock.install();
  const tab = await open(network.link);
  network.stall();
  await tab.page.clock.fastForward(2 * HEARTBEAT_MS);
  await tab.shows("Offline");
  for (let attempt = 0; attempt < 5; attempt++) await tab.page.clock.fastForward(60_000);
  puppet.do({ print: "meanwhile" });
  network.mend();
  await expect.poll(() => tab.page.clock.fastForward(500).then(() => tab.text())).toContain("meanwhile");
  await online(tab);

  network.stall();
  await tab.page.keyboard.type("y");
  await tab.page.clock.runFor(6000);
  expect(await tab.page.locator("#offline").isVisible()).toBe(true);
});

test("keys that a stalled link held back do not answer a question", async () => {
  const { link, open, puppet, terminals } = await scene();
  using network = await relay(link);
  const tab = await open(network.link);
  network.stall();
  await tab.page.keyboard.type("y");
  puppet.do({ print: "Run it?" });
  puppet.status({ state: "needs_you" });
  await expect.poll(() => terminals.list()[0]?.state).toBe("needs_you");
  // Time passes for the server, which is in this process.
  const { now } = Date;
  using _ = vi.spyOn(Date, "now").mockImplementation(() => now() + 10_000);
  network.mend();
  await tab.shows("Keys that the network had held up were dropped");
  await online(tab);
  await tab.waitFor("Run it?");
  await expect.poll(() => tab.page.keyboard.type("n", { delay: 750 }).then(() => puppet.input)).toMatch(/^n+$/);
});

test("a tab with no animation frames keeps up with a flood, and snapshots in its midst double nothing", async () => {
  const { open, puppet, visitor, attach } = await scene();
  await visitor.context.addInitScript("window.requestAnimationFrame = () => 0");
  const tab = await open();
  const lines = Array.from({ length: 20_000 }, (_, index) => `\x1b[3${index % 8}mline ${index} of the flood\r\n`);
  puppet.do({ print: `${lines.join("")}the end` });
  await tab.waitFor("of the flood");
  await tab.page.setViewportSize({ width: 800, height: 500 });
  await tab.waitFor("the end");
  const reference = await attach();
  await reference.screen.waitFor("the end");
  await expect.poll(async () => (await tab.text()) === reference.screen.text()).toBe(true);
});

test("the grid fills the window, in the program's colours, at a fractional density", async () => {
  const { open, puppet } = await scene({ deviceScaleFactor: 1.25 });
  const tab = await open();
  await tab.page.setViewportSize({ width: 1333, height: 777 });
  await expect.poll(async () => (await tab.box()).width).toBeGreaterThan(1000);
  const [size, box] = [await tab.size(), await tab.box()];
  await puppet.sized(size);
  for (const [spare, cell] of [
    [1333 - 8 - box.width, box.width / size.cols],
    [777 - 32 - box.height, box.height / size.rows],
  ]) {
    expect(spare).toBeGreaterThanOrEqual(0);
    expect(spare).toBeLessThanOrEqual(cell + 2);
  }
  puppet.do({ up: { type: "theme", dark: false, background: "#fbfaf7", foreground: "#252b33" } });
  const background = () => tab.page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  await expect.poll(background).toBe("rgb(251, 250, 247)");
});

test("other viewers scale or pan the holder's grid, until they type or ask for the size", async () => {
  const { link, open, puppet, another } = await scene();
  const desktop = await open();
  const wide = await desktop.size();
  const small = await open(link, await another({ viewport: { width: 800, height: 600 } }));
  await small.button("Fit to this window").waitFor();
  expect(await small.size()).toEqual(wide);
  await expect.poll(async () => (await small.box()).width).toBeLessThanOrEqual(800);

  const mobile = await open(link, await another(phone));
  await mobile.page.locator("#stage.panning").waitFor();
  await mobile.button("Fit to this window").tap();
  await puppet.until(({ size }) => (size?.cols ?? 99) < 60);
  await desktop.button("Fit to this window").waitFor();
  await desktop.page.keyboard.type("x");
  await puppet.sized(wide);
  expect(await puppet.typed("x")).toBe("x");
});

test("after an exit Enter starts again, and a program that keeps crashing is explained", async () => {
  const { open, puppet } = await scene();
  const tab = await open();
  puppet.do({ exit: 0 });
  await tab.shows("icode has exited");
  await tab.page.keyboard.press("Enter");
  await puppet.until(({ runs }) => runs.length === 2);

  for (let run = 2; run <= 6; run++) {
    await puppet.until(({ runs }) => runs.length === run);
    puppet.do({ print: `${TUI_MODES}\x1b[999Hthe last words`, exit: 3 });
  }
  await tab.shows("icode stopped with status 3");
  await tab.page.reload();
  await tab.shows(/5 times.*the last words/s);
  const bar = await tab.page.locator("#exit").boundingBox();
  await expect.poll(async () => (await tab.pointAt("the last words")).y).toBeLessThan(bar?.y ?? 0);
  await tab.page.keyboard.press("Enter");
  await puppet.until(({ runs }) => runs.length === 7);
  await tab.page.locator("#exit").waitFor({ state: "hidden" });
});

test("WebGL takes over after the first screen, and hands back if it is lost", async () => {
  const { open, puppet, visitor } = await scene();
  await visitor.pretendGraphicsCard();
  const tab = await open();
  const size = await tab.size();
  await tab.page.locator(".xterm-rows").waitFor({ state: "detached" });
  expect(await tab.size()).toEqual(size);
  expect((await tab.box()).width).toBeGreaterThan(977);
  await tab.page.evaluate(() => {
    for (const canvas of document.querySelectorAll("canvas")) {
      canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
    }
  });
  puppet.do({ print: "still here" });
  await tab.page.locator(".xterm-rows", { hasText: "still here" }).waitFor();
});
