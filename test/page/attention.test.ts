import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Status } from "../../shared/protocol.ts";
import { useBrowser } from "../support/browser.ts";
import { useScene } from "./scene.ts";

const scene = useScene(useBrowser({ light: false }));
const title = "<img src=x onerror=alert(1)>";

test("with nobody looking, the title and icon change and a notification opens that terminal", async () => {
  const { open, puppet, visitor, id, folder } = await scene();
  await visitor.context.clock.install();
  await visitor.context.exposeFunction("allow", () => visitor.context.grantPermissions(["notifications"]));
  await visitor.context.addInitScript(`Notification.requestPermission = () => {
    window.askedFromClick = navigator.userActivation.isActive;
    return allow();
  }`);
  // Asked for the list while a notification is on its way to the screen, Chromium can take it for closed.
  await visitor.context.addInitScript(`{
    const { prototype } = ServiceWorkerRegistration;
    const { showNotification } = prototype;
    window.shown = 0;
    prototype.showNotification = function (...given) {
      return showNotification.apply(this, given).then(() => void shown++);
    };
  }`);
  const tab = await open();
  const { page } = tab;
  const report = (state: Status["state"], last?: "done") => puppet.status({ title, state, last, cwd: folder });
  // The jump in time also costs the page its socket, so the next one must say that nobody is looking.
  const walkAway = () => page.clock.fastForward(61_000).then(() => tab.live());
  const icon = () => page.locator("#icon").getAttribute("href");
  const plain = await icon();
  await tab.button("Share").waitFor();
  expect(await tab.button(/^Notify me/).count()).toBe(0);

  report("working");
  await tab.titled(`Working · ${title} · icode`);
  expect(await page.evaluate("window.askedFromClick")).toBeUndefined();
  const [worker] = await Promise.all([visitor.context.waitForEvent("serviceworker"), tab.button(/^Notify me/).click()]);
  await tab.shows("You will be told");
  expect(await page.evaluate("window.askedFromClick")).toBe(true);
  const shown = () => expect.poll(() => page.evaluate("window.shown"));
  const notified = () =>
    expect.poll(() =>
      worker.evaluate("registration.getNotifications().then((all) => all.map((n) => [n.title, n.body, n.tag]))"),
    );

  // Someone is looking, so finishing is no news.
  report("idle", "done");
  await tab.titled(/^<img/);
  expect(await icon()).toBe(plain);

  report("working");
  await tab.titled(/^Working/);
  await walkAway();
  report("idle", "done");
  await tab.titled(`Done · ${title} · icode`);
  expect(await icon()).not.toBe(plain);
  await shown().toBe(1);
  await notified().toEqual([[title, "The agent has finished.", id]]);
  await page.mouse.move(200, 200);
  await tab.titled(/^<img/);
  await notified().toEqual([]);

  // With the desktop turned off, there is just a sound.
  const settings = join(folder, ".icode/settings.yaml");
  writeFileSync(settings, "notifications: { delivery: { desktop: false } }");
  await page.evaluate("void (OscillatorNode.prototype.start = () => (window.chimed = true))");
  report("working");
  await tab.titled(/^Working/);
  await walkAway();
  report("failed");
  await expect.poll(() => page.evaluate("window.chimed")).toBe(true);
  await notified().toEqual([]);
  writeFileSync(settings, "");

  await tab.button("New terminal").click();
  await tab.button("New shell").click();
  await page.waitForURL((url) => url.searchParams.get("t") !== id);
  await tab.live();
  await walkAway();
  report("needs_you");
  await tab.titled(`Needs you · ${title} · icode`);
  await shown().toBe(2);
  await notified().toEqual([[title, "The agent needs you.", id]]);
  await worker.evaluate(`registration.getNotifications().then(([notification]) => {
    // A made-up event may not extend the worker's life or focus a window.
    ExtendableEvent.prototype.waitUntil = (work) => work.catch(() => {});
    dispatchEvent(new NotificationEvent("notificationclick", { notification }));
  })`);
  await tab.waitFor("ready");
  expect(new URL(page.url()).searchParams.get("t")).toBe(id);
});
